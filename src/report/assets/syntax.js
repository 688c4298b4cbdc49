// Colours C, C++ and Rust as blocks scroll into view. It paints ranges and leaves the document
// alone, so it costs nothing when the report is written and little when it is opened.
proftally.watchBlock = () => {};
proftally.onReady(() => {
  if (!CSS.highlights) return;
  const common = "break const continue else enum extern false for if return static struct true union while";
  const keywordsOf = (words) => new Set(`${common} ${words}`.split(/\s+/));
  const inRust = keywordsOf(`as async await crate dyn fn impl in let loop match mod move mut pub ref
    self Self super trait type unsafe use where`);
  const inC = keywordsOf(`alignas alignof auto bool case catch char class co_await co_return co_yield
    concept const_cast consteval constexpr decltype default delete do double dynamic_cast explicit
    float friend goto inline int long mutable namespace new noexcept nullptr operator override private
    protected public register reinterpret_cast requires short signed sizeof static_assert static_cast
    switch template this throw try typedef typename unsigned using virtual void volatile`);
  const token = new RegExp(
    [
      String.raw`(?<comment>//.*|/\*.*?(?:\*/|(?<open>$)))`,
      String.raw`(?<string>"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.\w*)')`,
      String.raw`(?<keyword>^\s*#\s*\w+|(?<word>\b[A-Za-z_]\w*))`,
      String.raw`(?<number>\b\d[\w.']*)`,
    ].join("|"),
    "g",
  );
  const { sourceNodes } = proftally;
  const kinds = ["comment", "string", "keyword", "number"];
  for (const kind of kinds) CSS.highlights.set(kind, new Highlight());

  // Calls `found(kind, start, end)` for each token. Returns whether a comment stays open.
  function scan(text, inComment, keywords, found) {
    const prefix = inComment ? "/*" : "";
    let open = false;
    for (const match of (prefix + text).matchAll(token)) {
      if (match.groups.word && !keywords?.has(match[0])) continue;
      const start = match.index - prefix.length;
      found(kinds.find((kind) => match.groups[kind]), start, start + match[0].length);
      open = match.groups.open !== undefined;
    }
    return open;
  }

  // Looks back one block only: a comment longer than that is rare, and costs only its colour.
  function startsInComment(block) {
    const above = block.previousElementSibling?.querySelectorAll(":scope > p") ?? [];
    const text = (line) => sourceNodes(line).map((node) => node.data).join("");
    return [...above].reduce((inComment, line) => scan(text(line), inComment, null, () => {}), false);
  }

  function paint(block) {
    const painted = [];
    const path = block.closest("section")?.firstChild.textContent ?? document.title;
    const keywords = path.endsWith(".rs") ? inRust : inC;
    let inComment = startsInComment(block);
    for (const line of block.querySelectorAll(":scope > p")) {
      const nodes = sourceNodes(line);
      let index = 0;
      let offset = 0;
      // Tokens come in order, so one pass over the nodes serves them all.
      inComment = scan(nodes.map((node) => node.data).join(""), inComment, keywords, (kind, start, end) => {
        for (; index < nodes.length; offset += nodes[index++].length) {
          const node = nodes[index];
          const startOffset = Math.max(start - offset, 0);
          const endOffset = Math.min(end - offset, node.length);
          if (startOffset < endOffset) {
            const range = { startContainer: node, startOffset, endContainer: node, endOffset };
            painted.push([CSS.highlights.get(kind), new StaticRange(range)]);
          }
          if (end <= offset + node.length) break;
        }
      });
    }
    for (const [highlight, range] of painted) highlight.add(range);
    return painted;
  }

  // Ranges are dropped off screen: the browser revisits all of them whenever one changes.
  const paintedBlocks = new Map();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        for (const [highlight, range] of paintedBlocks.get(target) ?? []) highlight.delete(range);
        paintedBlocks.set(target, isIntersecting ? paint(target) : []);
      }
    },
    { rootMargin: "300px" },
  );
  proftally.watchBlock = (block) => observer.observe(block);
  document.querySelectorAll(".block").forEach(proftally.watchBlock);
});
