// Moves between the misses of a source listing, and draws where they are.
proftally.onReady(() => {
  const position = document.getElementById("position");
  if (!position) return;
  const topBarHeight = document.querySelector(".top").offsetHeight;
  let current = -1; // an index into `lines`

  // A function that a macro defines shares its line with others, or has none.
  for (const link of document.querySelectorAll(".functions li.miss > a")) {
    const line = document.getElementById(link.hash.slice(1));
    if (!line || line.matches(".miss, .part, .off")) continue;
    if (!line.className) line.firstChild.after(proftally.make("b", {}));
    line.className = "part";
    const note = proftally.make("div", { className: "note lack" }, link.firstChild.cloneNode(true), " never ran");
    line.after(note);
    proftally.shortenNames(note);
  }

  // A run of lines that never ran is one miss, even with blank lines or comments inside.
  const misses = [];
  const lines = [];
  for (const listing of document.querySelectorAll(".listing")) {
    let previousState = "";
    for (const line of listing.querySelectorAll(":scope > .block > p")) {
      const state = line.className;
      if (state === "part" || (state === "miss" && previousState !== "miss")) misses.push(lines.length);
      if (state) previousState = state;
      lines.push(line);
    }
  }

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
    for (const element of proftally.under(lines[current])) element.classList.remove("shown");
    for (const element of proftally.under(lines[index])) element.classList.add("shown");
    current = index;
    // The browser would restore a distance from the top, which depends on what has been laid out.
    history.scrollRestoration = index < 0 ? "auto" : "manual";
    const rank = misses.indexOf(index) + 1;
    const noun = misses.length === 1 ? "miss" : "misses";
    position.textContent = `${rank ? `${rank} of ` : ""}${misses.length} ${noun}`;
  }

  // Blocks take their true height as they come near, which moves the line for a few frames.
  function reveal(index, framesLeft = 8) {
    lines[index].scrollIntoView();
    const { top } = lines[index].getBoundingClientRect();
    const hasMoved = () => Math.abs(lines[index].getBoundingClientRect().top - top) > 1;
    const check = (frames) =>
      requestAnimationFrame(() => {
        if (!frames || location.hash !== `#${lines[index].id}`) return;
        if (hasMoved()) reveal(index, frames - 1);
        else check(frames - 1);
      });
    check(framesLeft);
  }

  function goTo(index) {
    if (lines[index].id) location.replace(`#${lines[index].id}`);
    select(index);
    reveal(index);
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
    r: () => linesWith("mark, .lacks"),
    b: () => linesWith(".no:not(.condition)"),
    m: () => linesWith(".no.condition"),
    x: () => lines.flatMap((line, index) => (line.dataset.change === "lost" ? [index] : [])),
  };
  for (const [key, find] of Object.entries(kinds)) {
    proftally.onKey(key, () => step(find(), true));
    proftally.onKey(key.toUpperCase(), () => step(find(), false));
  }

  function bindControl(id, keys, action) {
    document.getElementById(id).addEventListener("click", action);
    for (const key of keys) proftally.onKey(key, action);
  }

  // One test's view shows no misses, so there the stops are where its stretches of lines begin.
  function stops() {
    if (!document.body.classList.contains("one-test")) return misses;
    const code = lines.flatMap((line, index) => (line.className ? [index] : []));
    const ran = (index) => lines[index]?.hasAttribute("data-ran");
    return code.filter((index, i) => ran(index) && !ran(code[i - 1]));
  }
  bindControl("next", "nj", () => step(stops(), true));
  bindControl("previous", "pk", () => step(stops(), false));
  proftally.onKey("c", () => document.body.classList.toggle("only-missed-labels"));
  proftally.onKey("w", () => document.body.classList.toggle("all-notes"));
  proftally.onKey("e", () => {
    proftally.toggleFolds(proftally.under(lines[current]).filter((fold) => fold.matches("details")));
  });

  // Links cost too much to write for every line, so a block gets them when it comes near.
  const linker = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      for (const number of target.querySelectorAll(":scope > p[id] > a"))
        Object.assign(number, { href: `#${number.parentNode.id}`, tabIndex: -1 });
      for (const label of target.querySelectorAll("i[data-use]"))
        Object.assign(label, { role: "button", tabIndex: 0, title: "Open the macro" });
      linker.unobserve(target);
    }
  }, { rootMargin: "1000px" });
  for (const block of document.querySelectorAll(".block")) linker.observe(block);

  function selectTarget() {
    select(lines.indexOf(document.getElementById(location.hash.slice(1))));
    if (current >= 0) reveal(current);
  }
  addEventListener("hashchange", () => lines[current]?.matches(":target") || selectTarget());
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
    if (lines.length) goTo(Math.min(index, lines.length - 1));
  });
});

proftally.onReady(() => {
  const up = document.querySelector(".top h1 a");
  proftally.onKey("u", () => {
    if (up) return up.click();
    location.hash = "";
    scrollTo(0, 0);
  });
  if (up && !document.getElementById("filter"))
    proftally.onKey("/", () => Object.assign(up, { hash: "find" }).click());
});
