// `observe` lends a test's page to the frontend-observer that has started the tests. It captures nothing itself: it
// relays DevTools messages between that process's socket and the page. Each message is JSON, and ends in a zero byte.
"use strict";

const { appendFileSync } = require("node:fs");
const { createConnection } = require("node:net");
const { join } = require("node:path");

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("@playwright/test").TestInfo} TestInfo */
/** @typedef {{id: number, method: string, params: any}} Command */

/** How long a request is awaited that was under way before the call. */
const PATIENCE_MS = 2000;

/** @type {Map<string, TestInfo>} the tries of tests that have observed something in this worker */
const attempts = new Map();

/**
 * @param {Page} page
 * @param {string} name
 */
async function observe(page, name) {
  if (typeof name !== "string") throw new Error('observe: expected a name, as in observe(page, "checkout")');
  const folder = process.env.FRONTEND_OBSERVER_TESTS;
  if (!folder || (page.context().browser()?.browserType().name() ?? "chromium") !== "chromium") return;

  await page.waitForLoadState();
  const test = runningTest();
  const attempt = test ? `${test.testId} ${test.retry}` : "";
  if (test) reportInTheEnd(attempt, test, folder);
  const { width, height } = page.viewportSize() ?? (await page.evaluate(() => ({ width: innerWidth, height: innerHeight })));
  const title = test ? [test.project.name, ...test.titlePath].filter(Boolean).join(" > ") : "";
  const greeting = { name, url: page.url(), viewport: `${width}x${height}`, test: title, attempt };

  const session = await page.context().newCDPSession(page);
  const socket = createConnection(join(folder, "socket"));
  try {
    await lend({ page, session, socket, test }, greeting);
  } finally {
    socket.end();
    await session.detach().catch(() => {}); // The page may be closed.
  }
}

/** @returns {TestInfo | undefined} nothing in a script that uses Playwright as a library */
function runningTest() {
  try {
    return require("@playwright/test").test.info();
  } catch {
    return undefined;
  }
}

/**
 * A test's status is final only after its hooks, and no hook can be added while it runs.
 * @param {string} attempt
 * @param {TestInfo} test
 * @param {string} folder
 */
function reportInTheEnd(attempt, test, folder) {
  if (attempts.size === 0) {
    process.on("exit", () => {
      const passed = [...attempts].filter(([, { status }]) => status === "passed");
      appendFileSync(join(folder, "passed"), passed.map(([id]) => `${id}\n`).join(""));
    });
  }
  attempts.set(attempt, test);
}

/**
 * Answers commands until the page is given back.
 * @param {{page: Page, session: import("@playwright/test").CDPSession, socket: import("node:net").Socket, test?: TestInfo}} loan
 * @param {object} greeting
 * @returns {Promise<void>}
 */
function lend({ page, session, socket, test }, greeting) {
  /** @param {object} message */
  const send = (message) => socket.writable && socket.write(`${JSON.stringify(message)}\0`);

  /** @param {Command} command */
  async function run({ method, params }) {
    switch (method) {
      case "Observer.begin":
        // The capture has a time limit of its own.
        if (test?.timeout) test.setTimeout(test.timeout + params.timeoutMs);
        for (const event of params.events) session.on(event, (details) => send({ method: event, params: details ?? {} }));
        await requestsUnderWay(page);
        return {};
      case "Observer.tokens":
        return tokens(page);
      case "Page.captureScreenshot":
        return { data: (await screenshot(page, params.clip)).toString("base64") };
      default:
        return session.send(/** @type {any} */ (method), params);
    }
  }

  return new Promise((resolve, reject) => {
    /** @param {Command} command */
    function answer(command) {
      const { id, method, params } = command;
      if (method !== "Observer.end") {
        run(command).then((result) => send({ id, result }), ({ message }) => send({ id, error: { message } }));
        return;
      }
      send({ id, result: {} });
      if (params.mistake) reject(new Error(`observe: ${params.mistake}`));
      else resolve();
    }
    let rest = "";
    socket.setEncoding("utf8").on("data", (text) => {
      const messages = (rest + text).split("\0");
      rest = messages.pop() ?? "";
      for (const message of messages) answer(JSON.parse(message));
    });
    socket.on("error", reject).on("close", () => reject(new Error("observe: frontend-observer has stopped")));
    send(greeting);
  });
}

/**
 * A new DevTools session hears nothing of these. Playwright lists them from version 1.56 on.
 * @param {Page} page
 */
async function requestsUnderWay(page) {
  const requests = (await page.requests?.()) ?? [];
  const open = requests.filter((request) => request.timing().responseEnd < 0 && !request.failure() && request.resourceType() !== "eventsource");
  let timer;
  const patience = new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS)));
  await Promise.race([Promise.allSettled(open.map(async (request) => (await request.response())?.finished())), patience]);
  clearTimeout(timer);
}

/**
 * The values of the cookies and of the storage, so that they can be kept out of the evidence.
 * @param {Page} page
 */
async function tokens(page) {
  const cookies = await page.context().cookies();
  const readStorage = () => [localStorage, sessionStorage].flatMap((area) => Object.values(area));
  // A frame without an origin has no storage, and one that loads lazily may have no document yet.
  const frames = page.frames().filter((frame) => frame.url().startsWith("http"));
  const stored = await Promise.all(frames.map((frame) => frame.evaluate(readStorage).catch(() => [])));
  return [...cookies.map(({ value }) => value), ...stored.flat()];
}

/**
 * A screenshot through another session would undo Playwright's emulation of the viewport.
 * @param {Page} page
 * @param {{x: number, y: number, width: number, height: number}} [area] of the document
 */
async function screenshot(page, area) {
  const options = /** @type {const} */ ({ scale: "css", caret: "initial", timeout: 0 });
  if (!area) return page.screenshot(options);
  const view = await page.evaluate(() => ({ x: scrollX, y: scrollY, width: innerWidth, height: innerHeight }));
  const clip = { ...area, x: area.x - view.x, y: area.y - view.y };
  const isInView = clip.x >= 0 && clip.y >= 0 && clip.x + clip.width <= view.width && clip.y + clip.height <= view.height;
  // Beyond the viewport, Chromium resizes the page for a moment, which may start transitions.
  return page.screenshot(isInView ? { ...options, clip } : { ...options, clip: area, fullPage: true, animations: "disabled" });
}

exports.observe = observe;
