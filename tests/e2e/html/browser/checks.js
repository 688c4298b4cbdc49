// Uses the report of in_browser.sh as a person would.
"use strict";
const { deepEqual, equal, notEqual, ok } = require("node:assert/strict");
const { press } = require("./keys.js");
const more = require("./misses.js");
const { withPage } = require("./chromium.js");

const pageOf = (source) => `out/coverage${process.cwd()}/${source}.html`;
const names = (page) => page.texts("#tree tbody th");

async function checkTree(page) {
  await page.open("out/index.html");
  const all = ["src/", "util/", "unused.cpp", "cache.cpp", "huge.cpp", "tests/", "ready.cpp"];
  deepEqual(await names(page), all);
  await page.click("#tree .folder button");
  deepEqual(await names(page), ["src/", "tests/", "ready.cpp"]);
  await page.click("#fold");
  await page.click("#only-misses");
  deepEqual(await names(page), all.slice(0, 5));
  await page.click("#only-misses");

  await page.click("thead th:nth-child(3) button");
  deepEqual((await names(page)).slice(0, 5), ["src/", "util/", "unused.cpp", "huge.cpp", "cache.cpp"]);
  await page.click("thead th:nth-child(3) button");
  deepEqual((await names(page)).slice(0, 4), ["tests/", "ready.cpp", "src/", "cache.cpp"]);

  await page.type("/SRC cache");
  deepEqual(await names(page), ["src/", "cache.cpp"]);
  await page.navigation(() => page.click("#tree a"));
  deepEqual(await page.texts("title"), ["src/cache.cpp"]);
  await page.navigation(() => page.click("h1 a + a"));
  deepEqual(await names(page), ["src/", "cache.cpp", "huge.cpp", "util/", "unused.cpp"]);
}

async function checkListing(page) {
  await page.open(pageOf("src/cache.cpp"));
  equal(await press(page, "n"), "L11");
  equal(await press(page, "nn"), "L18");
  equal(await press(page, "n"), "L22");
  equal(await press(page, "pp"), "L17");
  equal(await press(page, "l"), "L18");
  equal(await press(page, "r"), "L22");
  equal(await press(page, "B"), "L17");
  equal(await press(page, "m"), "L11");
  deepEqual(await page.texts("#position"), ["1 of 5 misses"]);
  ok((await page.texts("#L36"))[0].includes("</p><script>document.title = 'injected'</script> &amp;"));
  ok(await page.evaluate(() => CSS.highlights.get("keyword").size > 20));

  const sign = (id) => getComputedStyle(document.querySelector(`#${id} b`), "::before").content;
  const signs = [];
  for (const id of ["L9", "L17", "L18"]) signs.push(await page.evaluate(sign, id));
  equal(new Set(signs).size, 3, "states differ by more than colour");

  const background = () => getComputedStyle(document.body).backgroundColor;
  const light = await page.evaluate(background);
  await page.type("t");
  notEqual(await page.evaluate(background), light);
  await page.navigation(() => page.type("u"));
  notEqual(await page.evaluate(background), light, "the theme is remembered");
}

async function checkHugeFile(page) {
  await page.open(pageOf("src/huge.cpp"), "#L25000");
  equal(await press(page, ""), "L25000");
  equal(await press(page, "n"), "L50001");
  equal(await press(page, "n"), "L1");
  const laidOut = await page.evaluate(
    () =>
      [...document.querySelectorAll(".block > p")].filter((line, index) =>
        index % 50 === 0 && line.checkVisibility({ contentVisibilityAuto: true }),
      ).length * 50,
  );
  ok(laidOut < 2000, `${laidOut} lines are laid out`);
}

async function checkSinglePage(page) {
  await page.open("single.html");
  equal(await press(page, "n"), "L1");
  equal(await press(page, "n"), "F1-L11");
  await page.type("u");
  deepEqual(await page.evaluate(() => [scrollY, location.hash]), [0, ""]);
}

withPage(async (page) => {
  for (const check of [checkTree, checkListing, checkHugeFile, checkSinglePage, ...more])
    await check(page).catch((error) => page.problems.push(error.stack));
  ok(!page.problems.length, page.problems.join("\n"));
  deepEqual(page.requests.filter((url) => !/^(file|data):/.test(url)), []);
});
