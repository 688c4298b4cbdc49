// Follows misses through the second project of in_browser.sh.
"use strict";
const { deepEqual, equal, match, ok } = require("node:assert/strict");
const { press } = require("./keys.js");

const pageOf = (source, report = "out") => `second/${report}/coverage${process.cwd()}/second/${source}.html`;
const found = async (page) => {
  await page.until(() => !document.getElementById("found").hidden);
  return page.texts("#found li");
};

async function checkMacros(page) {
  await page.open(pageOf("misses.cpp"));
  equal(await press(page, "m"), "L14");
  deepEqual(await page.texts("#L13.hit > b"), ["3"]);
  const notes = await page.shown(".note");
  for (const note of ["in a macro, (y) was never false", "  vector A: (x) true, (y) false", "!c was never false"])
    ok(notes.includes(note), note);
  ok(!notes.includes("in a macro, n > 0 was never false"), "only the selected line speaks of its macros");
  deepEqual(await page.shown(".expansion"), []);

  await page.click("#L14 [data-use]");
  await page.until(() => document.querySelector(".expansion[open] p"));
  deepEqual(await page.texts(".expansion[open] > summary.lacks"), ["BOTH misses.cpp"]);
  deepEqual(await page.texts(".expansion[open] p.part > b"), ["2"]);

  await page.click("#L26 > a");
  await page.until(() => document.querySelector("#L26:target + .shown"));
  await page.type("e");
  await page.until(() => document.querySelector(".expansion[open] p.miss"));
  const states = () =>
    [...document.querySelectorAll("#L26 ~ .expansion[open] > div > p")].map((line) => line.className);
  deepEqual(await page.evaluate(states), ["part", "hit", "", "miss"]);
}

async function checkTextIsOnlyCode(page) {
  await page.open(pageOf("misses.cpp"));
  const copied = await page.evaluate(() => {
    const [first, last] = ["L17", "L22"].map((id) => proftally.sourceNodes(document.getElementById(id))[0]);
    getSelection().setBaseAndExtent(first, 4, last, 8);
    const clipboardData = new DataTransfer();
    document.dispatchEvent(new ClipboardEvent("copy", { clipboardData }));
    return clipboardData.getData("text/plain");
  });
  equal(copied, "if ((a < 1 || b) && !c)\n        return 1;\n    return 0;\n}\n\nint pick");
  for (const text of ["(a < 1 || b) && !c", "return BOTH(x, y)"])
    ok(await page.evaluate((wanted) => find(wanted, true, false, true), text), text);
}

async function checkInstantiations(page) {
  await page.open(pageOf("misses.cpp"));
  await page.click(".functions > summary");
  deepEqual(await page.texts(".functions li.part :is(var, summary)"), ["Box<int>::size()", "1 of 3 ran"]);
  await page.click("li.part summary");
  await page.until(() => document.querySelector("li.part .bad var[title]"));
  ok((await page.texts("li.part .bad")).includes("0× Box<Box<…> >::size()"));
  await page.click("li.part .whole");
  match((await page.texts("li.part .bad")).join(), /Box<Box<AVeryLong\w+> >::size\(\)/);
  await page.click("li.part .bad");
  await page.until(() => document.querySelector("li.part details[open] p.miss"));
}

async function checkEachInstantiationHasItsCount(page) {
  await page.open(pageOf("misses.cpp"), "#L31");
  await page.type("e");
  await page.until(() => document.querySelector(".instantiations[open] var"));
  deepEqual((await page.texts(".instantiations[open] > * > summary")).map((text) => text[0]), ["0", "0", "1"]);

  await page.open(pageOf("misses.cpp"), "#L48");
  await page.type("e");
  await page.until(() => document.querySelector(".instantiations[open] var"));
  for (const place of ["first", "last"]) await page.click(`.instantiations[open] > :${place}-of-type:is(details) > summary`);
  await page.until(() => document.querySelectorAll(".instantiations[open] p").length === 2);
  deepEqual((await page.texts(".instantiations[open] p.hit > b")).sort(), ["1", "1.2M"]);
  const keywords = () => [...CSS.highlights.get("keyword")].map((at) => at.startContainer.data.slice(at.startOffset, at.endOffset));
  const words = await page.evaluate(keywords);
  ok(words.includes("long") && !words.includes("impl"), "Rust's keywords are none in C++");
}

async function checkInstantiationThatLacks(page) {
  await page.open(pageOf("misses.cpp"), "#L57");
  deepEqual(await page.texts("summary.lacks:not(.expansion > *)"), [
    "1 of 3 ran",
    "2 of 2 ran",
    "1 of 3 instantiations ran",
    "2 of 2 instantiations ran",
  ]);
  await page.type("e");
  await page.until(() => document.querySelector(".instantiations[open] var"));
  await page.click(".instantiations[open] > details > .lacks");
  await page.until(() => document.querySelector(".instantiations .decision"));
  deepEqual(await page.texts(".instantiations .decision > summary"), ["Test vectors"]);
  ok((await page.shown(".note")).includes("MC/DC: 0 of 2 conditions; 2 more test vectors would cover all"));
}

async function checkFunctionOfMacro(page) {
  await page.open(pageOf("misses.cpp"), "#L48");
  equal(await press(page, "n"), "L49");
  deepEqual(await page.shown("#L49.part + .note"), ["forgotten() never ran"]);
}

async function checkIndexKeepsItsView(page) {
  const view = () => [
    document.querySelector("[aria-sort=descending]")?.textContent,
    document.getElementById("filter").value,
    document.getElementById("only-misses").checked,
    [...document.querySelectorAll("#tree tbody th")].map((cell) => cell.textContent),
  ];
  await page.open("out/index.html");
  await page.click("thead .number button");
  await page.click("#only-misses");
  await page.type("/.cpp");
  await page.click("#tree [style='--depth:1'] button");
  const expected = ["Missed lines", ".cpp", true, ["src/", "cache.cpp", "huge.cpp", "util/"]];
  deepEqual(await page.evaluate(view), expected);
  await page.navigation(() => page.click("#tree a"));
  await page.navigation(() => page.type("u"));
  deepEqual(await page.evaluate(view), expected);
  await page.reload();
  deepEqual(await page.evaluate(view), expected);
}

async function checkSearch(page) {
  await page.open(pageOf("wide.cpp"));
  await page.navigation(() => page.type("/"));
  await page.type("wide2");
  equal((await found(page))[0], "1wide2() wide.cpp:3");
  await page.navigation(() => page.type(["Enter"]));
  equal(await press(page, ""), "L3");
  await page.navigation(() => page.type("/"));
  await page.type("pick");
  equal(await page.evaluate(() => document.getElementById("filter").value), "pick", "it replaces the last search");

  await page.open("second/single.html");
  await page.type("/lacks_a");
  deepEqual(await found(page), ["2lacks_a_pair(int, int) misses.cpp:14"]);
}

async function checkLinksToLines(page) {
  await page.open(pageOf("wide.cpp"));
  for (let i = 0; i < 12; i++) await page.evaluate(() => scrollBy(0, 1500));
  await page.evaluate(() => document.getElementById("L333").scrollIntoView());
  await page.until(() => document.querySelector("#L333 > a").hash === "#L333");
  await page.click("#L333 > a");
  equal(await press(page, ""), "L333");
  await page.reload();
  for (let i = 0; i < 5; i++) await page.evaluate(() => {});
  equal(await press(page, ""), "L333");
}

async function checkOnePage(page) {
  await page.open("second/single.html", "#F1-L300");
  equal(await press(page, ""), "F1-L300");
  const underBar = () => document.elementFromPoint(100, document.querySelector(".top").offsetHeight + 8).textContent;
  equal(await page.evaluate(underBar), "wide.cpp");

  // One file ends in a miss, and the next starts with one.
  await page.open("adjacent.html");
  equal(await press(page, "nn"), "F1-L1");
}

async function checkNewAnswers(page) {
  await page.open(pageOf("wide.cpp"));
  deepEqual(await page.texts("p[id][data-change=lost] > a"), ["2", "405"]);
  deepEqual(await page.texts("p[id][data-change=gained] > a"), ["3", "406", "407"]);
  equal(await press(page, "xx"), "L405");
  deepEqual(await page.shown("#L402.off + .note"), ["Excluded: LCOV_EXCL_LINE"]);

  await page.open(pageOf("misses.cpp"));
  await page.type("h");
  const opacity = (id) => Number(getComputedStyle(document.getElementById(id)).backgroundColor.match(/[\d.]+(?=\))/));
  ok((await page.evaluate(opacity, "L13")) > (await page.evaluate(opacity, "L16")));

  await page.open("second/out/index.html");
  await page.click("#show-treemap");
  const boxes = await page.evaluate(() =>
    [...document.querySelectorAll("#treemap a")].map((box) => [box.title, box.offsetWidth * box.offsetHeight]),
  );
  const [first, second] = boxes.map(([title, area]) => area / title.match(/(\d+) lines/)[1]);
  ok(boxes.length === 2 && Math.abs(first / second - 1) < 0.02, `area follows size: ${boxes}`);
  await page.navigation(() => page.click("#treemap a"));
  deepEqual(await page.texts("title"), ["wide.cpp"]);

  for (const path of ["second/changed/index.html", pageOf("misses.cpp", "changed")]) {
    await page.open(path);
    deepEqual(await page.shown(".notice"), ["These figures cover only the changed lines."]);
  }
}

async function checkLostLinesBesideDiff(page) {
  await page.open("second/both/index.html");
  deepEqual(await page.texts(".card small").then(([lines]) => lines), "1/1");
  await page.navigation(() => page.click("#baseline td a"));
  deepEqual(await page.texts("p.miss[data-change=lost]:target > a"), ["2"]);
  match((await page.shown(".notice")).join(), /^The diff does not touch this file/);
}

async function checkSystemMacro(page) {
  await page.open(pageOf("system.cpp", "system"));
  deepEqual(await page.evaluate(() => [...document.querySelectorAll("#L3 i")].map((label) => label.dataset.text)), ["2/4 branches"]);
  deepEqual(await page.shown(".note"), []);
  await page.type("n");
  deepEqual(await page.shown(".note"), Array(2).fill("a condition in REQUIRE was never false"));
}

async function checkPhone(page) {
  await page.resize(390, 800);
  for (const path of ["out/index.html", "second/out/index.html", pageOf("misses.cpp"), "second/single.html"]) {
    await page.open(path);
    await page.type("?");
    const misplaced = await page.evaluate(() =>
      [...document.querySelectorAll(".top > :is(h1, button), #keys")]
        .filter((element) => {
          const { left, right, width } = element.getBoundingClientRect();
          return left < 0 || right > 390 || width < (element.matches("h1") ? 300 : 20);
        })
        .map((element) => element.textContent),
    );
    deepEqual(misplaced, [], path);
    equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, path);
  }
  await page.open("second/out/index.html");
  const lost = await page.evaluate(() => document.querySelector("#baseline td a").getBoundingClientRect().toJSON());
  ok(lost.right < 390 && lost.bottom < 300, "the lost lines are in view");
  await page.resize(1200, 800);
}

module.exports = [
  checkMacros,
  checkTextIsOnlyCode,
  checkInstantiations,
  checkEachInstantiationHasItsCount,
  checkInstantiationThatLacks,
  checkFunctionOfMacro,
  checkIndexKeepsItsView,
  checkSearch,
  checkLinksToLines,
  checkOnePage,
  checkNewAnswers,
  checkLostLinesBesideDiff,
  checkSystemMacro,
  checkPhone,
];
