// The least that a Playwright script does to capture a page. It does not settle, compare or record.
// Usage: node playwright-capture.cjs CHROME OUT_DIR URL...
const path = require("node:path");
const playwright = require("playwright-core");

const [chrome, folder, ...addresses] = process.argv.slice(2);

(async () => {
  // Without a GPU, Chromium would otherwise spend time on starting an emulated one.
  const browser = await playwright.chromium.launch({ executablePath: chrome, args: ["--disable-gpu"] });
  let taken = 0;
  for (const address of addresses) {
    const tab = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await tab.goto(address);
    await tab.evaluate(
      (selectors) => selectors.map((selector) => document.querySelector(selector).getBoundingClientRect().toJSON()),
      ["nav", "header", "main"],
    );
    await tab.screenshot({ path: path.join(folder, `${taken++}.png`) });
    await tab.close();
  }
  await browser.close();
})();
