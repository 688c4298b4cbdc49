// Uses the reports of tests_in_browser.sh.
"use strict";
const { deepEqual, match } = require("node:assert/strict");
const { withPage } = require("./chromium.js");

async function testsOf(page, id) {
  await page.evaluate((hash) => (location.hash = hash), id);
  await page.until((selector) => document.querySelector(selector), `#${id} + .tests`);
  return page.texts(".note.tests .test");
}

async function checkListing(page) {
  deepEqual(await testsOf(page, "L3"), ["negative"]);
  await page.reload();
  await page.until(() => document.querySelector("#L3 + .tests"));
  deepEqual((await testsOf(page, "L6")).slice(7), ["positive7", "and 2 more"]);
  match((await page.texts(".note.tests"))[0], /^Run by 10 tests/);
  deepEqual(await testsOf(page, "L5"), ['<b>"zero']);
  await page.click(".note.tests .test");
  await page.until(() => document.getElementById("one-test"));
  deepEqual(await page.texts("[data-ran] > a"), ["1", "2", "4", "5", "7", "8"]);
  await page.type("n");
  deepEqual(await page.texts(":target > a"), ["7"], "the next stretch that it ran");
}

withPage(async (page) => {
  await page.open("single.html");
  await checkListing(page);

  await page.open("out/index.html");
  deepEqual(page.requests.filter((url) => url.includes("proftally-tests.js")), []);
  await page.navigation(() => page.click("#tree a"));
  await checkListing(page);
  await page.navigation(() => page.type("u"));
  await page.until(() => document.getElementById("one-test"));
  deepEqual(await page.shown("td"), ["sign.c", "6 of 8"]);

  await page.click("[popovertarget=tests]");
  await page.until(() => document.activeElement.matches("#tests input"));
  await page.type("neg");
  deepEqual(await page.texts("#tests .test"), ["negative"]);
  await page.type(["Enter"]);
  await page.until(() => document.querySelector("#one-test code").textContent === "negative");
  deepEqual(await page.shown("td"), ["sign.c", "4 of 8"]);
  await page.type("/main");
  await page.until(() => document.querySelector("#found a")?.checkVisibility());
  deepEqual(await page.shown("td"), []);
  await page.evaluate(() => {
    const filter = Object.assign(document.getElementById("filter"), { value: "" });
    filter.dispatchEvent(new Event("input"));
  });
  await page.click("#one-test .test");
  await page.until(() => document.getElementById("tree").checkVisibility());
  deepEqual(page.problems, []);
});
