// Sorts, filters and folds the tree. The page lists its rows in full, so it works without this.
proftally.onReady(() => {
  const table = document.getElementById("tree");
  if (!table) return;
  const body = table.tBodies[0];
  const filter = document.getElementById("filter");
  const onlyMisses = document.getElementById("only-misses");
  const openRowLimit = 300;

  const root = { path: "", children: [] };
  const folders = [];
  const ancestors = [root];
  for (const row of body.rows) {
    const depth = Number(row.cells[0].style.getPropertyValue("--depth"));
    const name = row.cells[0].textContent;
    const node = { row, name, depth, path: ancestors[depth].path + name.toLowerCase() };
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

  // Returns the rows to show under `parent`. Closed folders are searched but not listed.
  function visibleRows(parent, words) {
    return parent.children.flatMap((node) => {
      if (onlyMisses.checked && node.row.classList.contains("complete")) return [];
      if (!node.children) return words.every((word) => node.path.includes(word)) ? [node.row] : [];
      const inner = visibleRows(node, words);
      node.button.setAttribute("aria-expanded", node.open);
      return inner.length ? [node.row].concat(node.open ? inner : []) : [];
    });
  }

  function render() {
    const focused = document.activeElement;
    const rows = visibleRows(root, filter.value.toLowerCase().split(/\s+/));
    const fragment = document.createDocumentFragment();
    for (const row of rows) fragment.append(row);
    body.replaceChildren(fragment);
    document.getElementById("no-match").hidden = rows.length > 0;
    focused?.focus({ preventScroll: true });
  }

  function setAllOpen(open) {
    for (const folder of folders) folder.open = open;
    render();
  }

  // A cell holds "covered/total" in its <small>, or a plain number. NaN if it has neither.
  function sortKey(cell) {
    const ratio = cell.querySelector("small")?.textContent.split("/");
    return ratio ? ratio[0] / ratio[1] : parseInt(cell.textContent, 10);
  }

  const byName = new Intl.Collator(undefined, { numeric: true }).compare;

  function sortBy(header) {
    const column = header.cellIndex;
    const previous = header.getAttribute("aria-sort");
    const descending = previous ? previous === "ascending" : header.classList.contains("number");
    const sign = descending ? -1 : 1;
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    for (const { children } of [root, ...folders]) {
      for (const node of children) node.key = column ? sortKey(node.row.cells[column]) : 0;
      children.sort((a, b) =>
        column
          ? isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || byName(a.name, b.name)
          : !a.children - !b.children || sign * byName(a.name, b.name),
      );
    }
    render();
  }

  for (const header of table.tHead.rows[0].cells)
    header.querySelector("button").addEventListener("click", () => sortBy(header));
  filter.addEventListener("input", () => setAllOpen(true));
  filter.addEventListener("keydown", (event) => {
    if (event.key === "Enter") body.querySelector("tr:not(.folder) a")?.click();
  });
  onlyMisses.addEventListener("change", render);
  document.getElementById("fold").addEventListener("click", () => {
    setAllOpen(!folders.every((folder) => folder.open));
  });
  proftally.onKey("/", () => filter.focus());

  // A source page links to its folders as index.html#folder=PATH.
  const folder = new URLSearchParams(location.hash.slice(1)).get("folder");
  if (folder) filter.value = folder;
  if (filter.value) setAllOpen(true);
  else render();
});
