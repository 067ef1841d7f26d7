// The files named main-*.js are the only code that runs among the page's own scripts, before any of them. Timers, the
// clock and observers cannot be seen or set from an isolated world. A page may replace any built-in, so this code
// keeps its own references to the few that it needs later.
/* exported seedStorage, watchScripts */

/**
 * @typedef {object} ScriptSettings
 * @property {number} seed for `Math.random`
 * @property {number | null} fixedDate
 * @property {boolean} isFontless whether canvases are drawn without the machine's fonts
 * @property {boolean} isStory
 * @property {string[] | null} stoppedTimers if given, time passes only when it is told to, and these timers never fire
 */

/**
 * @typedef {object} ScriptState what the page's scripts still mean to do
 * @property {number} timers how many will run once, and soon
 * @property {number} longTimers how many are held back, and would run within ten seconds
 * @property {string[]} repeating the keys of the timers and frame callbacks that keep running
 * @property {number} slowTimers how many of those show one thing after another
 * @property {number} fastTimers how many could drive an animation
 * @property {number} frameLoops
 * @property {number} messages how many were sent to workers
 * @property {number} installing how many service workers are on their way
 * @property {boolean} watchesScrolling
 * @property {boolean} hasCanvasText
 * @property {boolean} hasOnlyPlainCanvases whether none is drawn with WebGL or by a worker
 */

/**
 * Takes the page's time and chance in hand, and answers the isolated world's requests about them.
 * @param {ScriptSettings} settings
 */
function watchScripts({ seed, fixedDate, isFontless, isStory, stoppedTimers }) {
  const { apply } = Reflect;
  const { CustomEvent, dispatchEvent } = window;
  seedRandom(seed);
  const clock = installClock(fixedDate, stoppedTimers !== null);
  const timers = installTimers(clock, stoppedTimers, isStory);
  const scrolling = watchScrolling();
  const canvases = watchCanvasText(isFontless);

  let messages = 0;
  for (const worker of [Worker, window.ServiceWorker]) {
    if (worker) worker.prototype.postMessage = noting(worker.prototype.postMessage, () => (messages += 1));
  }

  const serviceWorkers = watchServiceWorkers();

  /** @type {Record<string, (argument: any) => unknown>} */
  const requests = {
    state: () => ({ ...timers.state(), messages, ...serviceWorkers, ...canvases, watchesScrolling: scrolling.isWatched() }),
    beginSpan: timers.beginSpan,
    tick: timers.tick,
    beginTour: scrolling.beginTour,
    freeze: () => [timers.freeze(), scrolling.freeze()],
  };
  addEventListener("frontend-observer:ask", (event) => {
    const { request, argument } = /** @type {CustomEvent} */ (event).detail;
    apply(dispatchEvent, window, [new CustomEvent("frontend-observer:answer", { detail: requests[request](argument) })]);
  });
}

function watchServiceWorkers() {
  const state = { installing: 0 };
  const container = window.ServiceWorkerContainer?.prototype;
  if (!container) return state;
  const { register } = container;
  container.register = async function (...args) {
    state.installing += 1;
    const done = () => (state.installing -= 1);
    let worker;
    try {
      const registration = await register.apply(this, args);
      worker = registration.installing;
      return registration;
    } finally {
      if (worker) worker.addEventListener("statechange", done, { once: true });
      else done();
    }
  };
  return state;
}

/**
 * A function that does the same, and tells `note` of each call.
 * @template {Function} F
 * @param {F} native
 * @param {(args: any[]) => void} note
 * @returns {F}
 */
function noting(native, note) {
  const { apply } = Reflect;
  return new Proxy(native, { apply: (target, self, args) => (note(args), apply(target, self, args)) });
}

/**
 * Gives each load of a scene the same random numbers. `crypto` stays as it is.
 * @param {number} seed
 */
function seedRandom(seed) {
  const { imul } = Math;
  let state = seed;
  const next32Bits = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  Math.random = new Proxy(Math.random, { apply: () => (next32Bits() * 2 ** 21 + (next32Bits() >>> 11)) / 2 ** 53 });
}

/** @typedef {{name: string, value: string}[]} Items */

/**
 * Gives this origin the storage that it had after the login.
 * @param {{origin: string, localStorage: Items, sessionStorage: Items}[]} origins
 */
function seedStorage(origins) {
  for (const saved of origins.filter(({ origin }) => origin === window.origin)) {
    for (const area of /** @type {const} */ (["localStorage", "sessionStorage"])) {
      // What a page of this capture has stored is newer.
      if (window[area].length > 0) continue;
      for (const { name, value } of saved[area]) window[area].setItem(name, value);
    }
  }
}
