// What every page shares: single-key shortcuts and the light or dark theme.
"use strict";

const proftally = {
  // Runs `action` when `key` is pressed outside a text field.
  onKey(key, action) {
    document.addEventListener("keydown", (event) => {
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (event.key !== key || modified || event.target.matches?.("input[type=search]")) return;
      event.preventDefault();
      action();
    });
  },

  onReady(action) {
    document.addEventListener("DOMContentLoaded", action);
  },
};

{
  const root = document.documentElement;
  const storageKey = "proftally-theme";

  // Storage throws in sandboxed frames, where CI systems show reports.
  const withStorage = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };

  const toggleTheme = () => {
    const systemIsDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark;
    root.dataset.theme = isDark ? "light" : "dark";
    withStorage((storage) => storage.setItem(storageKey, root.dataset.theme));
  };

  const saved = withStorage((storage) => storage.getItem(storageKey));
  if (saved) root.dataset.theme = saved;
  proftally.onKey("t", toggleTheme);
  proftally.onReady(() => document.getElementById("theme").addEventListener("click", toggleTheme));
}
