// Finds functions in the whole project.
{
  const shownLimit = 100;
  let functions;
  let lastQuery;

  async function fromIndex() {
    return (await proftally.load("functions")).flatMap(([page, path, rows]) =>
      rows.map(([name, line, count, ran, all]) => ({
        name,
        count,
        href: `${proftally.root}${page}#L${line}`,
        place: `${path}:${line}`,
        state: count === "0" ? "miss" : ran < all ? "part" : "hit",
        share: all ? `${ran} of ${all} ran` : "",
      })),
    );
  }

  function fromPage() {
    return [...document.querySelectorAll("section .functions li")].map((item) => {
      const name = item.querySelector("var");
      const { hash } = item.querySelector("a");
      return {
        name: name.title || name.textContent,
        count: item.querySelector("abbr")?.title ?? item.firstChild.textContent,
        href: hash,
        place: `${item.closest("section").firstChild.textContent}:${hash.match(/\d+$/)}`,
        state: item.className,
        share: item.querySelector("summary, small")?.textContent ?? "",
      };
    });
  }

  // 0 if `word` is the function's own name, 1 if it starts that, and otherwise 2.
  function distance(name, word) {
    let at = name.indexOf(word);
    while (at > 0 && !/[: ]/.test(name[at - 1])) at = name.indexOf(word, at + 1);
    return at < 0 ? 2 : /^(?:$|\(|<[^:]*$|::<)/.test(name.slice(at + word.length)) ? 0 : 1;
  }

  function row({ name, count, href, place, state, share, rank }) {
    const { make } = proftally;
    const link = make("a", { href, className: rank ? "" : "exact" }, make("var", {}, name));
    const where = make("small", {}, share ? ` ${place}, ${share}` : ` ${place}`);
    return make("li", { className: state }, make("b", {}, count), link, where);
  }

  // Lists in `panel` the functions whose names have all of `words`, which are in lower case.
  proftally.findFunctions = async (panel, words) => {
    lastQuery = words;
    if (!words.length) return void (panel.hidden = true);
    functions ??= Promise.resolve(proftally.root ? fromIndex() : fromPage());
    const all = await functions;
    if (lastQuery !== words) return;
    const found = all.filter((item) => {
      item.key ??= item.name.toLowerCase();
      return words.every((word) => item.key.includes(word));
    });
    for (const item of found) item.rank = distance(item.key, words.at(-1));
    found.sort((a, b) => a.rank - b.rank || a.name.length - b.name.length);
    const noun = found.length === 1 ? "function" : "functions";
    const rest = found.length > shownLimit ? `, of which ${shownLimit} are shown` : "";
    panel.firstChild.textContent = `${found.length} ${noun}${rest}`;
    panel.lastChild.replaceChildren(...found.slice(0, shownLimit).map(row));
    panel.hidden = false;
    proftally.shortenNames(panel);
  };
}
