// Uses the report of timeline.sh as a person would, with a real mouse and keyboard.
"use strict";
const { deepEqual, equal, match, notEqual, ok } = require("node:assert/strict");
const { withPage } = require("../../html/browser/chromium.js");

async function press(page, key) {
  const text = key === "Enter" ? "\r" : undefined;
  const codes = { Tab: 9, Enter: 13 };
  for (const type of ["keyDown", "keyUp"])
    await page.send("Input.dispatchKeyEvent", { type, key, text, windowsVirtualKeyCode: codes[key] });
}

async function clickOn(page, selector) {
  const { x, y } = await page.evaluate((target) => {
    const element = document.querySelector(target);
    element.scrollIntoView({ block: "center" });
    const box = element.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, selector);
  for (const type of ["mousePressed", "mouseReleased"])
    await page.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
}

// The lane and finding of each group of bars that is drawn at full strength.
const lit = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll(".waste")]
      .filter((mark) => getComputedStyle(mark).opacity === "1")
      .map((mark) => `${mark.parentNode.getAttribute("class")} ${mark.dataset.finding}`),
  );

const rowOf = (page, ...words) =>
  page.evaluate(
    (wanted) =>
      [...document.querySelectorAll("#findings tbody tr")].find((row) =>
        wanted.every((word) => row.textContent.includes(word)),
      ).id,
    words,
  );

const status = async (page) => (await page.texts(".timeline output")).join("");

async function checkColours(page) {
  const colours = await page.evaluate(() => {
    const fills = (selector) => [
      ...new Set([...document.querySelectorAll(selector)].map((bar) => getComputedStyle(bar).fill)),
    ];
    const table = getComputedStyle(document.querySelector(".card.bad b")).color;
    return { table, wasted: fills(".waste rect"), needed: fills(".timeline svg > rect") };
  });
  deepEqual(colours.wasted, [colours.table]);
  equal(colours.needed.length, 1);
  notEqual(colours.needed[0], colours.table);
}

async function checkMouse(page) {
  const all = await lit(page);
  equal(all.length, (await page.texts("#findings tbody tr")).length);
  for (const [lane, ...words] of [
    ["to-device", "rate[", "duplicate_transfer"],
    ["from-device", "rate[", "round_trip"],
    ["allocation", "rate[", "repeated_allocation"],
    ["memory", "history[", "leaked_mapping"],
  ]) {
    const row = await rowOf(page, ...words);
    await clickOn(page, `#${row} code`);
    deepEqual(await lit(page), [`${lane} ${row}`]);
    ok((await status(page)).includes(words[0]));
  }
  await clickOn(page, "#findings tr.chosen code");
  deepEqual(await lit(page), all);

  const leak = await rowOf(page, "leaked_mapping");
  await clickOn(page, `.waste[data-finding="${leak}"] rect`);
  equal(await page.evaluate(() => document.querySelector("#findings tr.chosen").id), leak);
  await press(page, "Escape");
}

async function checkKeyboard(page) {
  await page.open("report.html");
  const reached = new Set();
  while ((await page.evaluate(() => document.activeElement.closest("tr")?.id)) !== "finding-2") {
    await press(page, "Tab");
    const focused = await page.evaluate(() => document.activeElement.dataset.finding);
    if (focused) {
      reached.add(focused);
      equal((await lit(page)).map((mark) => mark.split(" ")[1]).join(), focused);
    }
  }
  equal(reached.size, (await page.texts("#findings tbody tr")).length);

  await press(page, "Escape");
  const row = await rowOf(page, "rate[", "duplicate_transfer");
  await page.evaluate((id) => document.querySelector(`#${id} button`).focus(), row);
  await press(page, "Enter");
  deepEqual(await lit(page), [`to-device ${row}`]);
  deepEqual(await page.texts("[aria-pressed=true]"), ["duplicate_transfer"]);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await press(page, key);
  match(await status(page), /sent again with the same content.*Bar 2 of \d+, [\d.]+ [mu]?s to /);
  equal((await page.texts(`.waste[data-finding="${row}"] .current`)).length, 1);

  await press(page, "ArrowDown");
  const next = `finding-${Number(row.split("-")[1]) + 1}`;
  ok((await lit(page))[0].endsWith(` ${next}`));
  await press(page, "Escape");
  equal(await page.evaluate(() => document.activeElement.closest("tr").id), next);
  equal((await lit(page)).length, reached.size);
}

// The first half of the run sends new data each time, and the second half the same.
async function checkPlacement(page) {
  await page.open("late.html");
  const { needed, wasted } = await page.evaluate(() => {
    const places = (bars) => [...document.querySelectorAll(bars)].map((bar) => bar.x.baseVal.value);
    return { needed: places(".to-device > rect"), wasted: places(".to-device .waste rect") };
  });
  ok(wasted.length > 0 && wasted.every((place) => needed.includes(place)));
  ok(needed[0] < wasted[0]);
  equal(wasted.at(-1), needed.at(-1));
}

withPage(async (page) => {
  await page.open("report.html");
  await checkColours(page);
  await checkMouse(page);
  await checkKeyboard(page);
  await checkPlacement(page);
  await page.open("fixed.html");
  deepEqual(await lit(page), []);
  deepEqual(page.problems, []);
  ok(page.requests.every((url) => /^(file|data):/.test(url)));
});
