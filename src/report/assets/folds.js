// Fills folds as they open. A listing that many of them share is in the page once, as a template.
{
  const templatesByFile = new WeakMap();

  function collect(parent, templates) {
    for (const template of parent.querySelectorAll("template")) {
      templates.set(template.parentNode.dataset.body, template);
      collect(template.content, templates);
    }
    return templates;
  }

  // The page has only a <div> for each instantiation. Those that lack something are listed first.
  function unpack(list) {
    const { make } = proftally;
    const rank = (row) => (!row.dataset.count ? 0 : row.className === "lacks" ? 1 : 2);
    for (const row of [...list.querySelectorAll(":scope > div[title]")].sort((a, b) => rank(a) - rank(b))) {
      const { count = 0, body: number } = row.dataset;
      const className = count ? row.className : "bad";
      const body = make("div", {});
      body.dataset.body = number;
      if (className === "even") body.dataset.count = count;
      row.remove();
      list.append(make("details", {}, make("summary", { className }, `${count}× `, make("var", {}, row.title)), body));
    }
    return list;
  }

  function fill(fold) {
    const file = fold.closest("section, main");
    if (!templatesByFile.has(file)) templatesByFile.set(file, collect(file, new Map()));
    if (fold.matches(".instantiations")) unpack(fold);
    const body = fold.querySelector(":scope > [data-body]");
    if (body && !body.querySelector(":scope > p")) {
      body.replaceChildren(templatesByFile.get(file).get(body.dataset.body).content.cloneNode(true));
      const { count } = body.dataset;
      if (count) for (const cell of body.querySelectorAll("b")) cell.replaceChildren(proftally.countOf(count));
    }

    // The list of functions borrows the instantiations from under their first line.
    if (fold.matches("li > [data-group]") && fold.children.length === 1) {
      const group = file.querySelector(`.instantiations[data-group="${fold.dataset.group}"]`);
      const list = proftally.make("div", { className: "listing" });
      for (const original of unpack(group).querySelectorAll(":scope > details")) list.append(original.cloneNode(true));
      fold.append(list);
    }
    proftally.shortenNames(fold);
    const listing = fold.querySelector(":scope > div:has(> p)");
    if (listing && fold.closest(".listing")) proftally.watchBlock(listing);
  }
  document.addEventListener("toggle", ({ target }) => target.open && fill(target), true);

  // Only its rows say whether a list in which all ran holds a miss.
  proftally.onReady(() => {
    for (const group of document.querySelectorAll(".instantiations:has(> .lacks, > details > .lacks)")) {
      const listed = `.functions [data-group="${group.dataset.group}"] > summary`;
      group.firstChild.className = "lacks";
      group.closest("section, main").querySelector(listed)?.classList.add("lacks");
    }
  });

  proftally.toggleFolds = (folds) => {
    const open = !folds.every((fold) => fold.open);
    for (const fold of folds) fold.open = open;
  };

  function openMacro(event) {
    const label = event.target;
    if (!label.matches?.("i[data-use]") || (event.key && event.key !== "Enter")) return;
    const folds = proftally.under(label.closest("p"));
    proftally.toggleFolds(folds.filter((fold) => fold.dataset.use === label.dataset.use));
  }
  document.addEventListener("click", openMacro);
  document.addEventListener("keydown", openMacro);
}
