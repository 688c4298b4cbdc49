// Draws the project as nested boxes: the area is lines of code, and it is green as far as they ran.
{
  const headingHeight = 16;

  // Bruls, Huizing and van Wijk's squarified layout: boxes join a row along the shorter side for
  // as long as that makes the row's worst one more square. `items` are in falling order of size.
  function layOut(items, { x, y, width, height }, place) {
    let left = items.reduce((sum, item) => sum + item.size, 0);
    for (let first = 0, end = 0; first < items.length; first = end) {
      const isWide = width > height;
      const [side, length] = isWide ? [height, width] : [width, height];
      const worst = (sum, smallest) => {
        const ratio = (size) => (side * size) / sum / ((length * sum) / left);
        return Math.max(ratio(items[first].size), 1 / ratio(smallest));
      };
      let sum = items[end++].size;
      for (; end < items.length; sum += items[end++].size)
        if (worst(sum + items[end].size, items[end].size) > worst(sum, items[end - 1].size)) break;

      const thickness = (length * sum) / left;
      let along = 0;
      for (const item of items.slice(first, end)) {
        const extent = (side * item.size) / sum;
        if (isWide) place(item, { x, y: y + along, width: thickness, height: extent });
        else place(item, { x: x + along, y, width: extent, height: thickness });
        along += extent;
      }
      if (isWide) [x, width] = [x + thickness, width - thickness];
      else [y, height] = [y + thickness, height - thickness];
      left -= sum;
    }
  }

  // An item has a name, path, size and covered part, and either `children` or an `href`.
  proftally.drawTreemap = (panel, items, openFolder) => {
    const { make } = proftally;
    const boxes = document.createDocumentFragment();
    const draw = (siblings, area) =>
      layOut(siblings.filter((item) => item.size).sort((a, b) => b.size - a.size), area, place);

    function place(item, { x, y, width, height }) {
      if (width < 1 || height < 1) return;
      const percent = (100 * item.covered) / item.size;
      const hasHeading = width > 50 && height > 3 * headingHeight;
      if (!item.children || hasHeading) {
        const box = item.children
          ? make("button", { onclick: () => openFolder(item.path) }, item.name)
          : make("a", { href: item.href }, width > 30 && height > 14 ? item.name : "");
        box.title = `${item.path}: ${item.covered} of ${item.size} lines`;
        box.style.cssText = `left:${x}px; top:${y}px; width:${width}px; height:${height}px; --fill:${percent}%`;
        boxes.append(box);
      }
      const [top, edge] = hasHeading ? [headingHeight, 2] : [0, 0];
      if (item.children)
        draw(item.children, { x: x + edge, y: y + top, width: width - 2 * edge, height: height - top - edge });
    }

    draw(items, { x: 0, y: 0, width: panel.clientWidth, height: panel.clientHeight });
    panel.replaceChildren(boxes);
  };
}
