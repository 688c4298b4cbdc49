// Ties the findings of an offload report to their operations on its timelines.
"use strict";

proftally.onReady(() => {
  const rows = [...document.querySelectorAll("#findings tbody tr")];
  const marksOf = (row) => [...document.querySelectorAll(`.waste[data-finding="${row.id}"]`)];
  const barsOf = (row) => marksOf(row).flatMap((mark) => [...mark.querySelectorAll("rect")]);
  let chosen = null;

  function duration(seconds) {
    const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "us"];
    return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
  }

  // Writes under the timeline that holds `element`, and clears the others.
  function say(element, text) {
    for (const status of document.querySelectorAll(".timeline output")) status.value = "";
    if (element) element.closest(".timeline").querySelector("output").value = text;
  }

  function choose(row) {
    for (const element of document.querySelectorAll(".chosen, .current"))
      element.classList.remove("chosen", "current");
    chosen?.querySelector("button").setAttribute("aria-pressed", "false");
    chosen = row;
    document.body.classList.toggle("choosing", row !== null);
    const marks = row ? marksOf(row) : [];
    row?.querySelector("button").setAttribute("aria-pressed", "true");
    for (const element of row ? [row, ...marks] : []) element.classList.add("chosen");
    say(marks[0], marks[0]?.querySelector("title").textContent);
    return marks[0];
  }

  function point(bar) {
    document.querySelector(".current")?.classList.remove("current");
    bar.classList.add("current");
    bar.parentNode.focus();
    const bars = barsOf(chosen);
    const slice = Number(bar.closest(".timeline").dataset.sliceSeconds);
    const start = (bar.x.baseVal.value - bar.ownerSVGElement.viewBox.baseVal.x) * slice;
    const span = `${duration(start)} to ${duration(start + bar.width.baseVal.value * slice)}`;
    const title = bar.parentNode.querySelector("title").textContent;
    say(bar, `${title}. Bar ${bars.indexOf(bar) + 1} of ${bars.length}, ${span}`);
  }

  function stepThroughBars(step) {
    const bars = barsOf(chosen);
    const at = bars.indexOf(document.querySelector(".current"));
    const next = at < 0 ? bars.at(step > 0 ? 0 : -1) : bars[at + step];
    if (next) point(next);
  }

  function stepThroughFindings(step) {
    const next = rows[rows.indexOf(chosen) + step];
    if (next) (choose(next) ?? next.querySelector("button")).focus();
  }

  for (const row of rows) {
    row.addEventListener("click", () => {
      if (!getSelection().isCollapsed) return; // the reader is copying text
      choose(row === chosen ? null : row)?.closest(".timeline").scrollIntoView({ block: "nearest" });
    });
    for (const mark of marksOf(row)) {
      mark.addEventListener("focus", () => row === chosen || choose(row));
      mark.addEventListener("click", ({ target }) => {
        choose(row);
        if (target.matches("rect")) point(target);
      });
    }
  }

  // These keys scroll the page as usual, until a finding is chosen.
  const actions = {
    ArrowRight: () => stepThroughBars(1),
    ArrowLeft: () => stepThroughBars(-1),
    ArrowDown: () => stepThroughFindings(1),
    ArrowUp: () => stepThroughFindings(-1),
    Escape: () => {
      chosen.querySelector("button").focus();
      choose(null);
    },
  };
  document.addEventListener("keydown", (event) => {
    if (!chosen || !actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
});
