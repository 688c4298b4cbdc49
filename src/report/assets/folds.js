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

  // The page has only a <div> for each instantiation, with its name and count.
  function unpack(list) {
    const { make } = proftally;
    for (const body of list.querySelectorAll(":scope > div[title]")) {
      const { count = 0, body: number } = body.dataset;
      const className = count ? body.className : "bad";
      const summary = make("summary", { className }, `${count}× `, make("var", {}, body.title));
      const fold = make("details", {}, summary, make("div", {}));
      fold.lastChild.dataset.body = number;
      body.replaceWith(fold);
    }
    return list;
  }

  function fill(fold) {
    const file = fold.closest("section, main");
    if (!templatesByFile.has(file)) templatesByFile.set(file, collect(file, new Map()));
    if (fold.matches(".instantiations")) unpack(fold);
    const body = fold.querySelector(":scope > [data-body]");
    if (body && !body.querySelector(":scope > p"))
      body.replaceChildren(templatesByFile.get(file).get(body.dataset.body).content.cloneNode(true));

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
