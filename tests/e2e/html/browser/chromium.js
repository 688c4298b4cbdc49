// Drives headless Chromium over its debugging pipe, with nothing but Node's own modules.
"use strict";
const { spawn } = require("node:child_process");
const { mkdtempSync, writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { pathToFileURL } = require("node:url");

function launch() {
  const flags = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
    `--user-data-dir=${mkdtempSync("chromium-")}`,
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ];
  return spawn("chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
}

class Page {
  problems = []; // uncaught exceptions and failed loads
  requests = [];
  #browser = launch();
  #waiting = new Map(); // by message id or event name
  #lastId = 0;
  #session;

  constructor() {
    let pending = "";
    this.#browser.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (pending + text).split("\0");
      pending = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive(message) {
    const { id, method, params } = message;
    if (method === "Runtime.exceptionThrown" || method === "Network.loadingFailed")
      this.problems.push(JSON.stringify(params));
    if (method === "Network.requestWillBeSent") this.requests.push(params.request.url);
    this.#waiting.get(id ?? method)?.(message);
  }

  #next(key) {
    return new Promise((done) => this.#waiting.set(key, done));
  }

  async send(method, params = {}) {
    const id = ++this.#lastId;
    this.#browser.stdio[3].write(
      `${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`,
    );
    const { result, error } = await this.#next(id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async start() {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const attached = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = attached.sessionId;
    for (const domain of ["Page", "Runtime", "Network"]) await this.send(`${domain}.enable`);
    await this.resize(1200, 800);
  }

  resize(width, height) {
    const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
    return this.send("Emulation.setDeviceMetricsOverride", metrics);
  }

  // Runs `script` in the page, after two frames have been drawn.
  async evaluate(script, ...values) {
    const frame = "await new Promise(requestAnimationFrame);";
    const call = `(${script})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression: `(async () => { ${frame} ${frame} return ${call}; })()`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  // Waits for the page that `action` leads to.
  async navigation(action) {
    await Promise.all([this.#next("Page.loadEventFired"), action()]);
  }

  // By way of an empty page, since a move within one page would load nothing.
  async open(path, hash = "") {
    for (const url of [...(hash ? ["about:blank"] : []), pathToFileURL(resolve(path)) + hash])
      await this.navigation(() => this.send("Page.navigate", { url }));
  }

  reload() {
    return this.navigation(() => this.send("Page.reload"));
  }

  // Waits for what a script of the page loads or does later.
  async until(script, ...values) {
    for (let tries = 0; !(await this.evaluate(script, ...values)); tries++)
      if (tries === 300) throw new Error(`never true: ${script}`);
  }

  // The text of what can be seen.
  shown(selector) {
    return this.evaluate(
      (target) =>
        [...document.querySelectorAll(target)]
          .filter((element) => element.checkVisibility())
          .map((element) => element.textContent),
      selector,
    );
  }

  // `keys` is a string, or an array if it has names such as "Enter".
  async type(keys) {
    for (const key of keys)
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key.length > 1 ? "\r" : key });
  }

  click(selector) {
    return this.evaluate((target) => void setTimeout(() => document.querySelector(target).click()), selector);
  }

  texts(selector) {
    return this.evaluate(
      (target) => [...document.querySelectorAll(target)].map((element) => element.textContent),
      selector,
    );
  }

  async screenshot(path) {
    await this.evaluate(() => {});
    writeFileSync(path, Buffer.from((await this.send("Page.captureScreenshot")).data, "base64"));
  }

  async close() {
    this.#session = undefined;
    this.send("Browser.close");
    await new Promise((done) => this.#browser.on("exit", done));
  }
}

exports.withPage = async (action) => {
  const page = new Page();
  try {
    await page.start();
    await action(page);
  } finally {
    await page.close();
  }
};
