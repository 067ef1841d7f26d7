// The only code that runs among the page's own scripts, before any of them. Pending timers and the
// clock cannot be seen or set from an isolated world.
/* exported fixClock, seedStorage, watchScripts */

/** Counts what the page's scripts still mean to do, and answers the isolated world's question about it. */
function watchScripts() {
  const LONGEST_WAIT = 2000;
  const LONGEST_PERIOD = 500;
  const REPEATS = 3;
  const { apply, construct } = Reflect;
  const { CustomEvent, dispatchEvent, Proxy } = window;
  const source = Function.prototype.toString;
  /** @type {Record<number, number>} a pending timer's period, or -1 if it runs once */
  const pending = Object.create(null);
  /** @type {Record<string, number>} how often each function was scheduled after it had run */
  const repeats = Object.create(null);
  let frames = 0;
  let observers = 0;

  /** @param {boolean} recurs */
  const scheduling = (recurs) => ({
    /** @type {(native: Function, self: unknown, args: any[]) => number} */
    apply(native, self, args) {
      const callback = args[0];
      const delay = +args[1] || 0;
      if (typeof callback !== "function" || delay > LONGEST_WAIT) return apply(native, self, args);
      const key = `${delay}${apply(source, callback, [])}`;
      const periodic = recurs || repeats[key] >= REPEATS;
      const turn = (repeats[key] || 0) + 1;
      /** @type {(this: unknown, ...rest: unknown[]) => unknown} */
      args[0] = function (...rest) {
        if (!recurs) delete pending[id];
        repeats[key] = turn;
        return apply(callback, this, rest);
      };
      const id = apply(native, self, args);
      if (!periodic || delay <= LONGEST_PERIOD) pending[id] = periodic ? delay : -1;
      return id;
    },
  });
  /**
   * @template {Function} F
   * @param {F} native
   * @param {(args: any[]) => void} note
   * @returns {F}
   */
  const noting = (native, note) =>
    new Proxy(native, {
      apply: (target, self, args) => (note(args), apply(target, self, args)),
      construct: (target, args, subclass) => (note(args), construct(target, args, subclass)),
    });

  window.setTimeout = /** @type {typeof setTimeout} */ (new Proxy(setTimeout, scheduling(false)));
  window.setInterval = /** @type {typeof setInterval} */ (new Proxy(setInterval, scheduling(true)));
  window.clearTimeout = noting(clearTimeout, (args) => delete pending[args[0]]);
  window.clearInterval = noting(clearInterval, (args) => delete pending[args[0]]);
  window.requestAnimationFrame = noting(requestAnimationFrame, () => (frames += 1));
  window.IntersectionObserver = noting(IntersectionObserver, () => (observers += 1));

  addEventListener("frontend-observer:ask", () => {
    let timers = 0;
    let period = 0;
    for (const id in pending) {
      if (pending[id] < 0) timers += 1;
      if (pending[id] > period) period = pending[id];
    }
    const detail = `${timers},${period},${frames},${observers}`;
    frames = 0;
    apply(dispatchEvent, window, [new CustomEvent("frontend-observer:answer", { detail })]);
  });
}

/**
 * Stops the date at `fixed`. Timers still run.
 * @param {number} fixed
 */
function fixClock(fixed) {
  const { apply, construct } = Reflect;
  const RealDate = Date;
  const realNow = Date.now;
  const start = realNow();
  let inFrame = false;
  // Chart libraries time their animations with Date.now(). If it stood still there, they would never end.
  RealDate.now = () => fixed + (inFrame ? realNow() - start : 0);
  window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
    apply(native, self, args) {
      /** @param {number} time */
      const running = (time) => {
        inFrame = true;
        try {
          args[0](time);
        } finally {
          inFrame = false;
        }
      };
      return apply(native, self, [running]);
    },
  });
  window.Date = new Proxy(RealDate, {
    apply: () => new RealDate(fixed).toString(),
    construct: (target, args, subclass) => construct(target, args.length > 0 ? args : [fixed], subclass),
  });
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const boundFormat = /** @type {() => Function} */ (Object.getOwnPropertyDescriptor(formats, "format")?.get);
  formats.formatToParts = function (date = fixed) {
    return apply(formatToParts, this, [date]);
  };
  Object.defineProperty(formats, "format", {
    get() {
      const format = apply(boundFormat, this, []);
      return (date = fixed) => format(date);
    },
  });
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
