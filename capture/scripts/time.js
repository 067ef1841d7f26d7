// Asking the main world about the page's timers, and running them ahead of their time.
/* exported askMainWorld, endlessTimers, passTime, scriptState */

/** @type {Map<string, number>} for each slow timer, how many of its ticks in a row have changed the page */
const changingTicks = new Map();

/**
 * @param {string} request
 * @param {unknown} [argument]
 * @returns {any} nothing in a document without our scripts
 */
function askMainWorld(request, argument) {
  let answer;
  /** @param {Event} event */
  const hear = (event) => (answer = /** @type {CustomEvent} */ (event).detail);
  addEventListener("frontend-observer:answer", hear);
  dispatchEvent(new CustomEvent("frontend-observer:ask", { detail: { request, argument } }));
  removeEventListener("frontend-observer:answer", hear);
  return answer;
}

/** @returns {ScriptState} */
function scriptState() {
  const idle = { timers: 0, longTimers: 0, repeating: [], slowTimers: 0, fastTimers: 0, frameLoops: 0, messages: 0 };
  return askMainWorld("state") ?? { ...idle, installing: 0, watchesScrolling: false, hasCanvasText: false, hasOnlyPlainCanvases: false };
}

/**
 * Runs all that repeats through the next `length` milliseconds, as fast as it can be done.
 * @param {{length: number, withLongTimers: boolean, masks: string[]}} span
 */
async function passTime({ length, withLongTimers, masks }) {
  askMainWorld("beginSpan", { length, withLongTimers });
  for (let key = askMainWorld("tick"); typeof key === "string"; key = askMainWorld("tick")) {
    // A framework renders in a task of its own, and runs its effects in another.
    await nextTask();
    await nextTask();
    if (key) changingTicks.set(key, hasJustChanged(masks) ? (changingTicks.get(key) ?? 0) + 1 : 0);
  }
}

function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

/**
 * The keys of the slow timers that are still running, and that change the page each time, as a carousel's does.
 * @param {ScriptState} state
 */
function endlessTimers(state) {
  return state.repeating.filter((key) => (changingTicks.get(key) ?? 0) >= 2);
}
