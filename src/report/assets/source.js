// Moves between the misses of a source listing, and draws where they are.
proftally.onReady(() => {
  const lines = [...document.querySelectorAll(".block > p")];
  if (!lines.length) return;
  const position = document.getElementById("position");
  const topBarHeight = document.querySelector(".top").offsetHeight;
  let current = -1; // an index into `lines`

  // A run of lines that never ran is one miss, even with blank lines or comments inside.
  const misses = [];
  let previousState = "";
  lines.forEach((line, index) => {
    const state = line.className;
    if (state === "part" || (state === "miss" && previousState !== "miss")) misses.push(index);
    if (state) previousState = state;
  });

  // Bisects, because measuring a line makes the browser lay out its block.
  function firstLineInView() {
    let low = 0;
    for (let high = lines.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (lines[middle].getBoundingClientRect().bottom <= topBarHeight) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function isInView(line) {
    const box = line?.getBoundingClientRect();
    return box && box.bottom > topBarHeight && box.top < innerHeight;
  }

  function select(index) {
    current = index;
    const rank = misses.indexOf(index) + 1;
    const noun = misses.length === 1 ? "miss" : "misses";
    position.textContent = `${rank ? `${rank} of ` : ""}${misses.length} ${noun}`;
  }

  function goTo(index) {
    if (lines[index].id) location.replace(`#${lines[index].id}`);
    lines[index].scrollIntoView();
    select(index);
  }

  // Starts from the selected line, or from the screen once that line has been scrolled away.
  function step(stops, forward) {
    if (!stops.length) return;
    const from = isInView(lines[current]) ? current : firstLineInView() - 0.5;
    if (forward) goTo(stops.find((index) => index > from) ?? stops[0]);
    else goTo(stops.findLast((index) => index < from) ?? stops.at(-1));
  }

  const linesWith = (selector) =>
    lines.flatMap((line, index) =>
      line.className === "part" && line.querySelector(selector) ? [index] : [],
    );
  const kinds = {
    l: () => misses.filter((index) => lines[index].className === "miss"),
    r: () => linesWith("mark"),
    b: () => linesWith(".no:not(.condition)"),
    m: () => linesWith(".no.condition"),
  };
  for (const [key, stops] of Object.entries(kinds)) {
    proftally.onKey(key, () => step(stops(), true));
    proftally.onKey(key.toUpperCase(), () => step(stops(), false));
  }

  function bindControl(id, keys, action) {
    document.getElementById(id).addEventListener("click", action);
    for (const key of keys) proftally.onKey(key, action);
  }
  bindControl("next", "nj", () => step(misses, true));
  bindControl("previous", "pk", () => step(misses, false));
  proftally.onKey("?", () => document.getElementById("keys").togglePopover());
  proftally.onKey("c", () => document.body.classList.toggle("only-missed-labels"));
  proftally.onKey("u", () => document.querySelector(".top h1 a")?.click());

  document.addEventListener("click", ({ target }) => {
    if (target.matches(".block > p > a")) goTo(lines.indexOf(target.parentNode));
  });
  const selectTarget = () => select(lines.indexOf(document.getElementById(location.hash.slice(1))));
  addEventListener("hashchange", selectTarget);
  selectTarget();

  const map = document.getElementById("map");
  const context = map.getContext("2d");
  const lineHeight = map.height / lines.length;
  for (const [state, colour, width] of [
    ["part", "#d69a1e", map.width / 2],
    ["miss", "#e0485a", map.width],
  ]) {
    context.fillStyle = colour;
    lines.forEach((line, index) => {
      if (line.className === state)
        context.fillRect(0, index * lineHeight, width, Math.max(lineHeight, 2));
    });
  }
  map.addEventListener("click", ({ offsetY }) => {
    const index = Math.floor((offsetY / map.clientHeight) * lines.length);
    goTo(Math.min(index, lines.length - 1));
  });
});
