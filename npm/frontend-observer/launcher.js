#!/usr/bin/env node
// Runs the binary of the package that npm has installed for this platform.
"use strict";

const { spawn } = require("node:child_process");

const platform = `${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  // The other codes are verdicts.
  process.exit(3);
}

function findBinary() {
  try {
    return require.resolve(`@frontend-observer/${platform}/frontend-observer`);
  } catch {
    return fail(
      `@frontend-observer/${platform} is not installed. Install frontend-observer again without \`--omit=optional\`. ` +
        "There are binaries for macOS and for Linux with glibc; on Windows, use WSL",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`the binary for ${platform} did not start: ${error.message}`));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
