// Sorts, filters and folds the tree. The page lists its rows in full, so it works without this.
// How it is arranged is kept in the address, and so survives going back or reloading.
proftally.onReady(() => {
  const table = document.getElementById("tree");
  if (!table) return;
  const body = table.tBodies[0];
  const filter = document.getElementById("filter");
  const onlyMisses = document.getElementById("only-misses");
  const treemap = document.getElementById("treemap");
  const treemapButton = document.getElementById("show-treemap");
  const found = document.getElementById("found");
  const { view, setView } = proftally;
  const openRowLimit = 300;

  const root = { path: "", children: [] };
  const folders = [];
  const ancestors = [root];
  for (const row of body.rows) {
    const depth = Number(row.cells[0].style.getPropertyValue("--depth"));
    const name = row.cells[0].textContent;
    const node = { row, name, depth, path: ancestors[depth].path + name };
    node.key = node.path.toLowerCase();
    ancestors[depth].children.push(node);
    if (row.classList.contains("folder")) {
      Object.assign(node, { children: [], open: true, button: row.querySelector("button") });
      node.button.addEventListener("click", () => {
        node.open = !node.open;
        render();
      });
      ancestors[depth + 1] = node;
      folders.push(node);
    }
  }

  // Opens as many whole levels as fit, so that a large project starts as an overview.
  let rowCount = root.children.length;
  for (let level = folders.filter((folder) => folder.depth === 0); level.length; ) {
    const children = level.flatMap((folder) => folder.children);
    rowCount += children.length;
    for (const folder of level) folder.open = rowCount <= openRowLimit;
    level = children.filter((node) => node.children);
  }

  for (const folder of folders) folder.startsOpen = folder.open;

  // "all", "none" or "auto", and then the folders that differ from that.
  const isOpenBy = (rule, folder) => (rule === "auto" ? folder.startsOpen : rule === "all");
  function saveFolders() {
    const [shortest] = ["auto", "all", "none"]
      .map((rule) => [rule, ...folders.filter((f) => f.open !== isOpenBy(rule, f)).map((f) => f.path)])
      .sort((a, b) => a.length - b.length);
    const text = shortest.join("\n");
    setView("open", text !== "auto" && text);
  }

  // The nodes under `parent` that the filters leave, each with those under it.
  function matches(parent, words) {
    return parent.children.flatMap((node) => {
      if (onlyMisses.checked && node.row.classList.contains("complete")) return [];
      if (!node.children) return words.every((word) => node.key.includes(word)) ? [{ node }] : [];
      const inner = matches(node, words);
      return inner.length ? [{ node, inner }] : [];
    });
  }

  function appendRows(fragment, items) {
    for (const { node, inner } of items) {
      fragment.append(node.row);
      node.button?.setAttribute("aria-expanded", node.open);
      if (node.open) appendRows(fragment, inner);
    }
    return fragment;
  }

  function boxOf({ node: { name, path, row }, inner }) {
    const children = inner?.map(boxOf);
    const total = (field) => children.reduce((sum, child) => sum + child[field], 0);
    if (children) return { name, path, children, size: total("size"), covered: total("covered") };
    const [covered, size] = ratioOf(row.cells[2]) ?? [0, 0];
    return { name, path, size, covered, href: row.querySelector("a").getAttribute("href") };
  }

  const filterWords = () => filter.value.toLowerCase().split(/\s+/).filter(Boolean);

  function render() {
    const focused = document.activeElement;
    const items = matches(root, filterWords());
    body.replaceChildren(appendRows(document.createDocumentFragment(), items));
    table.hidden = !items.length;
    document.getElementById("no-match").hidden = items.length > 0;
    treemapButton.ariaPressed = view.has("treemap");
    treemap.hidden = !view.has("treemap") || !items.length;
    if (!treemap.hidden) proftally.drawTreemap(treemap, items.map(boxOf), find);
    focused?.focus({ preventScroll: true });
    saveFolders();
  }

  function setAllOpen(open) {
    for (const folder of folders) folder.open = open;
    render();
  }

  let search;
  function find(text) {
    if (filter.value !== text) filter.value = text;
    setView("find", text);
    setAllOpen(true);
    search = proftally.findFunctions(found, filterWords());
  }

  const ratioOf = (cell) => cell.querySelector("small")?.textContent.split("/").map(Number);

  // A cell holds "covered/total" in its <small>, or a plain number. NaN if it has neither.
  function sortKey(cell) {
    const ratio = ratioOf(cell);
    return ratio ? ratio[0] / ratio[1] : parseInt(cell.textContent, 10);
  }

  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  function sortBy(header, descending) {
    const column = header.cellIndex;
    const sign = descending ? -1 : 1;
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    for (const { children } of [root, ...folders]) {
      for (const node of children) node.rank = column ? sortKey(node.row.cells[column]) : 0;
      children.sort((a, b) =>
        column
          ? isNaN(a.rank) - isNaN(b.rank) || sign * (a.rank - b.rank) || byName(a.name, b.name)
          : !a.children - !b.children || sign * byName(a.name, b.name),
      );
    }
  }

  for (const header of table.tHead.rows[0].cells) {
    const name = header.textContent;
    if (view.get("sort")?.replace(/^-/, "") === name) sortBy(header, view.get("sort") !== name);
    header.querySelector("button").addEventListener("click", () => {
      const previous = header.getAttribute("aria-sort");
      const descending = previous ? previous === "ascending" : header.classList.contains("number");
      sortBy(header, descending);
      setView("sort", descending ? `-${name}` : name);
      render();
    });
  }
  filter.addEventListener("input", () => find(filter.value));
  filter.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter") return;
    await search;
    const inList = (selector) => (found.hidden ? null : found.querySelector(selector));
    const files = document.getElementById("test-files") ?? body;
    (inList("a.exact") ?? files.querySelector("tr:not(.folder, [hidden]) a") ?? inList("a"))?.click();
    filter.blur();
  });
  onlyMisses.addEventListener("change", () => {
    setView("misses", onlyMisses.checked && "only");
    render();
  });
  document.getElementById("fold").addEventListener("click", () => {
    setAllOpen(!folders.every((folder) => folder.open));
  });
  treemapButton.addEventListener("click", () => {
    setView("treemap", !view.has("treemap") && "on");
    render();
  });
  addEventListener("resize", () => treemap.hidden || render());
  function startSearch() {
    filter.focus();
    filter.select();
  }
  proftally.onKey("/", startSearch);

  const [rule, ...others] = (view.get("open") ?? "auto").split("\n");
  for (const folder of folders) folder.open = isOpenBy(rule, folder) !== others.includes(folder.path);
  onlyMisses.checked = view.has("misses");
  filter.value = view.get("find") ?? "";
  search = proftally.findFunctions(found, filterWords());
  render();

  // A source page links to its folder as index.html#folder=PATH, and to the search as #find.
  const request = new URLSearchParams(location.hash.slice(1));
  if (request.has("folder")) find(request.get("folder"));
  if (request.has("folder") || request.has("find")) location.replace("#");
  if (request.has("find")) startSearch();
});
