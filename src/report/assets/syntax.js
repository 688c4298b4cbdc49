// Colours C, C++ and Rust as blocks scroll into view. It paints ranges and leaves the document
// alone, so it costs nothing when the report is written and little when it is opened.
proftally.watchBlock = () => {};
proftally.onReady(() => {
  if (!CSS.highlights) return;
  const keywords = `alignas alignof as async auto await bool break case catch char class co_await
    co_return co_yield concept const const_cast consteval constexpr continue crate decltype default
    delete do double dyn dynamic_cast else enum explicit extern false float fn for friend goto if
    impl inline int let long loop match mod move mut mutable namespace new noexcept nullptr operator
    override private protected pub public register reinterpret_cast requires return self short
    signed sizeof static static_assert static_cast struct switch template this throw trait true try
    typedef typename union unsafe unsigned use using virtual void volatile where while`;
  const token = new RegExp(
    [
      String.raw`(?<comment>//.*|/\*.*?(?:\*/|(?<open>$)))`,
      String.raw`(?<string>"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.\w*)')`,
      String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${keywords.split(/\s+/).join("|")})\b)`,
      String.raw`(?<number>\b\d[\w.']*)`,
    ].join("|"),
    "g",
  );
  const kinds = ["comment", "string", "keyword", "number"];
  for (const kind of kinds) CSS.highlights.set(kind, new Highlight());

  // The text nodes of a line's source, without its gutter and labels.
  const sourceNodes = (parent) =>
    [...parent.childNodes].flatMap((node) =>
      node.nodeType === Node.TEXT_NODE ? [node] : node.tagName === "MARK" ? sourceNodes(node) : [],
    );

  // Calls `found(kind, start, end)` for each token. Returns whether a comment stays open.
  function scan(text, inComment, found) {
    const prefix = inComment ? "/*" : "";
    let open = false;
    for (const match of (prefix + text).matchAll(token)) {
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
    return [...above].reduce((inComment, line) => scan(text(line), inComment, () => {}), false);
  }

  function paint(block) {
    const painted = [];
    let inComment = startsInComment(block);
    for (const line of block.querySelectorAll(":scope > p")) {
      const nodes = sourceNodes(line);
      let index = 0;
      let offset = 0;
      // Tokens come in order, so one pass over the nodes serves them all.
      inComment = scan(nodes.map((node) => node.data).join(""), inComment, (kind, start, end) => {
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
