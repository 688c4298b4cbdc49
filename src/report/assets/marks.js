// Other readings of a listing: what changed since the baseline, and how hot each line is.
proftally.onReady(() => {
  for (const link of document.querySelectorAll(".changes a")) {
    const [first, last = first] = link.textContent.split("-").map(Number);
    const prefix = link.hash.slice(1).replace(/\d+$/, "");
    for (let number = first; number <= last; number++) {
      const line = document.getElementById(prefix + number);
      if (line?.className) line.dataset.change = link.parentNode.dataset.change;
    }
  }

  const button = document.getElementById("heat");
  if (!button) return;

  // Counts span many powers of ten, so the scale is logarithmic, up to the file's highest.
  function measure(listing) {
    const cells = [...listing.querySelectorAll(":scope > .block > p > b")];
    const heats = cells.map((cell) => Math.log1p(cell.firstElementChild?.title ?? cell.textContent));
    const highest = heats.reduce((a, b) => Math.max(a, b), Math.log1p(10));
    cells.forEach((cell, i) => cell.parentNode.style.setProperty("--heat", heats[i] / highest));
  }

  let isMeasured = false;
  function showHeat(shown) {
    if (shown && !isMeasured) document.querySelectorAll(".listing").forEach(measure);
    isMeasured ||= shown;
    button.ariaPressed = document.body.classList.toggle("heat", shown);
    proftally.setView("heat", shown && "on");
  }
  const toggleHeat = () => showHeat(button.ariaPressed !== "true");
  button.addEventListener("click", toggleHeat);
  proftally.onKey("h", toggleHeat);
  if (proftally.view.has("heat")) showHeat(true);
});
