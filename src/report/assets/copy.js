// Copies lines as they are in the file. The browser would put a blank line between two paragraphs.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const parent = range.commonAncestorContainer;
  if (!parent.closest?.(".listing") || parent.closest("p, summary, .note")) return;

  // The lines of a fold are copied only if the selection lies within it.
  const fold = parent.closest("details");
  const lines = [...parent.querySelectorAll("p")].filter(
    (line) => range.intersectsNode(line) && line.closest("details") === fold,
  );
  const selectedText = (node) =>
    range.intersectsNode(node)
      ? node.data.slice(
          node === range.startContainer ? range.startOffset : 0,
          node === range.endContainer ? range.endOffset : undefined,
        )
      : "";
  if (!lines.length) return;
  const text = lines.map((line) => proftally.sourceNodes(line).map(selectedText).join(""));
  event.clipboardData.setData("text/plain", text.join("\n"));
  event.preventDefault();
});
