// What the scripts of a coverage report share: the address, data files and long names.
{
  const ownAddress = document.currentScript.src;
  const receivers = new Map();
  const loads = new Map();
  const nameLimit = 90;

  // Replaces what stands between brackets, more than `limit` deep, with an ellipsis.
  const prune = (name, open, close, limit) => {
    let depth = 0;
    let kept = "";
    for (const [token] of name.matchAll(/operator(?:<=>|<<=?|>>=?|->\*?|\(\)|[<>]=?)|->|\(\)|[^]/g)) {
      if (token === close && depth) depth--;
      if (depth <= limit) kept += token;
      if (token === open && depth++ === limit) kept += "…";
    }
    return kept;
  };

  // Gives up the least telling parts first.
  const cuts = [
    (name) => name.replace(/\(anonymous namespace\)::|__cxx11::/g, ""),
    (name) => name.replace(/(?<=[<(,] ?(?:const )?)(?:\w+::)+/g, ""),
    (name) => prune(name, "<", ">", 2),
    (name) => prune(name, "<", ">", 1),
    (name) => name.replace(/\b(?:\w+::)+(?=\w+(?:<|::|[ &*]))/g, ""),
    (name) => prune(name, "(", ")", 0),
    (name) => prune(name, "<", ">", 0),
    (name) => `…${name.slice(1 - nameLimit)}`,
  ];

  Object.assign(proftally, {
    // The address of the report's folder, or null if the report is one page.
    root: ownAddress ? new URL(".", ownAddress) : null,

    // How the index is sorted and filtered. It goes along with every link between pages.
    view: new URLSearchParams(location.search),

    setView(key, value) {
      if (value) proftally.view.set(key, value);
      else proftally.view.delete(key);
      const address = new URL(location);
      address.search = proftally.view;
      try {
        history.replaceState(null, "", address);
      } catch {
        // A sandboxed frame may not, but its links still carry the view.
      }
    },

    // Data comes as a script that calls `receive`, since pages on a disk may load nothing else.
    load(name) {
      if (!loads.has(name)) {
        const src = new URL(`proftally-${name}.js`, proftally.root);
        const start = (done, onerror) => {
          receivers.set(name, done);
          document.head.append(proftally.make("script", { src, onerror }));
        };
        loads.set(name, new Promise(start));
      }
      return loads.get(name);
    },

    receive: (name, data) => receivers.get(name)(data),

    make(tag, properties, ...children) {
      const element = Object.assign(document.createElement(tag), properties);
      element.append(...children);
      return element;
    },

    // As html/line.c writes a count: from a million on it is shortened.
    countOf(digits) {
      if (digits.length < 7) return digits;
      const whole = ((digits.length - 1) % 3) + 1;
      const unit = "MGTPE"[(digits.length - whole) / 3 - 2];
      return proftally.make("abbr", { title: digits }, `${digits.slice(0, whole)}.${digits[whole]}${unit}`);
    },

    // The text nodes of a line's source, without its gutter and labels.
    sourceNodes: (parent) =>
      [...parent.childNodes].flatMap((node) =>
        node.nodeType === Node.TEXT_NODE ? [node] : node.tagName === "MARK" ? proftally.sourceNodes(node) : [],
      ),

    // What stands under a line, up to the next one.
    under(line) {
      const found = [];
      for (let next = line?.nextElementSibling; next && next.tagName !== "P"; ) {
        found.push(next);
        next = next.nextElementSibling;
      }
      return found;
    },

    // Shortens each <var> that is not folded away in `parent`, and adds a button that undoes it.
    shortenNames(parent) {
      for (const element of parent.querySelectorAll("var:not([title])")) {
        const whole = element.textContent;
        const folded = element.closest("details:not([open]) > :not(summary)");
        if (whole.length <= nameLimit || folded) continue;
        element.title = whole;
        element.textContent = cuts.reduce((name, cut) => (name.length > nameLimit ? cut(name) : name), whole);
        element.append(proftally.make("button", { className: "whole", ariaLabel: "Show the whole name" }));
      }
    },
  });

  function carryView({ target }) {
    const link = target.closest?.("a[href]");
    if (link && proftally.root && !link.getAttribute("href").startsWith("#")) link.search = proftally.view;
  }
  for (const type of ["click", "auxclick", "contextmenu"]) document.addEventListener(type, carryView);

  document.addEventListener("click", (event) => {
    if (!event.target.matches("var > .whole")) return;
    event.preventDefault();
    event.target.parentNode.textContent = event.target.parentNode.title;
  });

  proftally.onKey("?", () => document.getElementById("keys").togglePopover());
  proftally.onReady(() => document.querySelectorAll(".listing h3").forEach(proftally.shortenNames));
}
