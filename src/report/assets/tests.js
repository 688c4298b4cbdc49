// The tests that ran the selected line, and one test's own view. html/tests.c describes the data,
// which is loaded only when it is first needed.
proftally.onReady(() => {
  const picker = document.getElementById("tests");
  if (!picker) return;
  const { make, view, setView } = proftally;
  const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

  let loading;
  const load = () =>
    (loading ??= proftally.root
      ? proftally.load("tests")
      : Promise.resolve(JSON.parse(document.getElementById("test-data").content.textContent)));

  function membersOf(runs) {
    const members = [];
    for (let i = 0, next = 0; i < runs.length; i += 2) {
      next += runs[i];
      for (let left = runs[i + 1]; left; left--) members.push(next++);
    }
    return members;
  }

  function holds(runs, test) {
    for (let i = 0; i < runs.length; i++) if ((test -= runs[i]) < 0) return i % 2 === 1;
    return false;
  }

  function linesOf({ sets, lines }, test) {
    const held = sets.map((runs) => holds(runs, test));
    return lines.filter((_, i) => i % 2 === 0 && held[lines[i + 1]]);
  }

  const fileOf = (files, listing) => files.find((file) => file.id === Number(listing.dataset.file));
  const numberOf = (line) => Number(line.firstChild.textContent);

  function testLink([name, outcome]) {
    const onclick = () => {
      picker.togglePopover(false);
      setView("test", name);
      showTest();
    };
    const link = make("button", { className: "test", onclick }, name);
    return make("span", {}, link, outcome === "failed" ? " (failed) " : " ");
  }

  // Links to the first `limit` of `tests`, and a button for more.
  function testLinks(tests, limit) {
    const links = make("span", {}, ...tests.slice(0, limit).map(testLink));
    const onclick = ({ target }) => target.replaceWith(testLinks(tests.slice(limit), 1000));
    if (tests.length > limit)
      links.append(make("button", { className: "test", onclick }, `and ${tests.length - limit} more`));
    return links;
  }

  const note = make("div", { className: "note tests" });
  async function listTestsOfLine() {
    note.remove();
    const { hash } = location;
    const line = document.getElementById(hash.slice(1));
    if (!line?.matches("p:is(.hit, .part)")) return;
    const { tests, files } = await load();
    if (hash !== location.hash) return;
    const { sets, lines, stale } = fileOf(files, line.closest(".listing"));
    const at = lines.findIndex((value, i) => i % 2 === 0 && value === numberOf(line));
    const named = (at < 0 ? [] : membersOf(sets[lines[at + 1]])).map((id) => tests[id]).filter(([name]) => name);
    note.replaceChildren(
      named.length ? `Run by ${count(named.length, "test")}: ` : "Run by no test. ",
      testLinks(named, 8),
      stale ? " Tests that ran another version of this file are left out." : "",
    );
    line.after(note);
  }
  addEventListener("hashchange", listTestsOfLine);
  listTestsOfLine();

  function fileTable(files, test) {
    const row = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
    const table = make("table", { id: "test-files" }, row("th", "File", "Lines that it ran"));
    const used = files.map((file) => [file, linesOf(file, test).length]).filter(([, ran]) => ran);
    for (const [{ href, path, size }, ran] of used.sort((a, b) => b[1] - a[1]))
      table.append(row("td", make("a", { href: (proftally.root ?? "") + href }, path), `${ran} of ${size}`));
    return table;
  }

  const fileFilter = document.getElementById("filter");
  function filterFiles() {
    const words = fileFilter.value.toLowerCase().split(/\s+/);
    for (const link of document.querySelectorAll("#test-files a"))
      link.closest("tr").hidden = !words.every((word) => link.textContent.toLowerCase().includes(word));
  }
  fileFilter?.addEventListener("input", filterFiles);

  const panel = make("div", { id: "one-test" });
  async function showTest() {
    const { tests, files } = await load();
    const name = view.get("test");
    const test = name ? tests.findIndex(([other]) => other === name) : -1;
    panel.remove();
    document.getElementById("test-files")?.remove();
    if (!document.body.classList.toggle("one-test", test >= 0)) return;

    let total = 0;
    const listings = document.querySelectorAll(".listing[data-file]");
    for (const listing of listings) {
      const ran = new Set(linesOf(fileOf(files, listing), test));
      total += ran.size;
      for (const line of listing.querySelectorAll(":scope > .block > p[class]"))
        line.toggleAttribute("data-ran", ran.has(numberOf(line)));
    }
    const onclick = () => {
      setView("test", null);
      showTest();
    };
    const [, outcome, isPartial] = tests[test];
    const facts = [listings.length && `: ${count(total, "line")} here`, outcome && (outcome === "skipped" ? ". The test was skipped" : `. The test ${outcome}`)];
    const details = [...facts, isPartial && ". It may have run more"].filter(Boolean).join("");
    const leave = make("button", { className: "test", onclick }, "Show all tests");
    panel.replaceChildren(make("p", { className: "notice" }, "This is only what ", make("code", {}, name), ` ran${details}. `, leave));
    document.querySelector("main").prepend(panel);
    if (!fileFilter) return;
    document.getElementById("tree").before(fileTable(files, test));
    filterFiles();
  }
  if (view.has("test")) showTest();

  const [filter, list] = picker.children;
  async function listAllTests() {
    const { tests } = await load();
    const wanted = filter.value.toLowerCase();
    list.replaceChildren(testLinks(tests.filter(([name]) => name && name.toLowerCase().includes(wanted)), 200));
  }
  picker.addEventListener("toggle", ({ newState }) => newState === "open" && listAllTests());
  filter.addEventListener("input", listAllTests);
  filter.addEventListener("keydown", async ({ key }) => {
    if (key !== "Enter") return;
    await listAllTests();
    const links = [...list.querySelectorAll(".test")];
    (links.find((link) => link.textContent === filter.value) ?? links[0])?.click();
  });
});
