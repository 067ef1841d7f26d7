// The page's timers and frame callbacks. They run as usual, with three exceptions: a long timer is held back, what
// repeats can be run ahead of its time, and on a clock that stands still it runs only then.
/* exported installTimers */

/**
 * @typedef {object} Task
 * @property {number} id
 * @property {string} key its delay and the source of its callback, which are the same on the next load
 * @property {"timeout" | "interval" | "frame"} kind
 * @property {number} delay
 * @property {boolean} repeats whether it is an interval, or has been asked for again and again
 * @property {(time: number) => void} callback
 * @property {number} due
 * @property {number} handle that of the browser's own timer, or 0
 */

/**
 * @param {Clock} clock
 * @param {string[] | null} stoppedTimers
 * @param {boolean} isStory
 */
function installTimers(clock, stoppedTimers, isStory) {
  const LONGEST_AWAITED = 2000;
  const LONGEST_RELEASED = 10000;
  /** From here on, a timer shows one thing after another, and drives no animation. */
  const SLOW = 200;
  const FRAME_STEP = 50;
  const SHORTEST_STEP = 4;
  const { apply } = Reflect;
  const { setTimeout, clearTimeout, requestAnimationFrame, cancelAnimationFrame, reportError } = window;
  const source = Function.prototype.toString;
  const absoluteDate = /Date\.now\(\)\s*[*/%]/;
  const storybookPause = /^100 .*getAnimations.*playState/s;

  /** @type {Record<number, Task>} */
  const tasks = Object.create(null);
  /** @type {Record<string, number>} how often each key was asked for after it had run */
  const turns = Object.create(null);
  /** @type {Record<string, boolean>} */
  const stopped = Object.create(null);
  for (const key of stoppedTimers ?? []) stopped[key] = true;
  // The browser's own ids, which a timer with a string for a callback gets, start at 1.
  let lastId = 1_000_000;
  let span = { end: 0, withLongTimers: false };
  let isFrozen = false;

  /**
   * @param {Task["kind"]} kind
   * @param {Function} callback
   * @param {number} delay
   * @param {unknown[]} args
   */
  function schedule(kind, callback, delay, args) {
    const id = (lastId += 1);
    const key = `${kind === "frame" ? kind : delay} ${apply(source, callback, [])}`;
    if (stopped[key] || isFrozen) return id;
    // Storybook pauses before it looks for animations. The capture ends those itself, whenever they start.
    if (isStory && storybookPause.test(key)) delay = 0;
    const turn = turns[key] || 0;
    const frame = kind !== "frame" ? "" : absoluteDate.test(key) ? "absolute" : "elapsed";
    tasks[id] = {
      id,
      key,
      kind,
      delay,
      repeats: kind === "interval" || turn >= turnsOfALoop(delay),
      callback(time) {
        turns[key] = turn + 1;
        clock.frame = frame;
        try {
          apply(callback, window, kind === "frame" ? [time] : args);
        } finally {
          clock.frame = "";
        }
      },
      due: 0,
      handle: 0,
    };
    arm(tasks[id]);
    return id;
  }

  /**
   * Frameworks put off much of their work with one and the same function, and no delay.
   * @param {number} delay
   */
  function turnsOfALoop(delay) {
    if (delay >= SLOW) return 1;
    return delay < 10 ? 200 : 3;
  }

  /** @param {Task} task */
  function arm(task) {
    task.due = clock.now() + (task.delay > SHORTEST_STEP ? task.delay : SHORTEST_STEP);
    task.handle = 0;
    if (task.delay > LONGEST_AWAITED || (stoppedTimers && task.repeats)) return;
    task.handle =
      task.kind === "frame"
        ? requestAnimationFrame((time) => fire(task, clock.skipped + (stoppedTimers ? 0 : time)))
        : setTimeout(() => fire(task, 0), task.delay);
  }

  /** @param {Task} task */
  function cancel(task) {
    (task.kind === "frame" ? cancelAnimationFrame : clearTimeout)(task.handle);
    delete tasks[task.id];
  }

  /**
   * @param {Task} task
   * @param {number} time
   */
  function fire(task, time) {
    cancel(task);
    if (task.kind === "interval") arm((tasks[task.id] = task));
    task.callback(time);
  }

  for (const [name, kind] of /** @type {const} */ ([["setTimeout", "timeout"], ["setInterval", "interval"]])) {
    /** @type {(native: Function, self: unknown, args: any[]) => number} */
    const set = (native, self, [callback, delay, ...args]) =>
      typeof callback === "function" ? schedule(kind, callback, +delay || 0, args) : apply(native, self, [callback, delay]);
    Reflect.set(window, name, new Proxy(window[name], { apply: set }));
  }
  window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
    apply: (native, self, args) => (typeof args[0] === "function" ? schedule("frame", args[0], FRAME_STEP, []) : apply(native, self, args)),
  });
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval", "cancelAnimationFrame"])) {
    Reflect.set(window, name, noting(window[name], (args) => tasks[args[0]] && cancel(tasks[args[0]])));
  }

  /** @param {Task} task */
  const mayRunAhead = (task) =>
    task.delay > LONGEST_AWAITED ? span.withLongTimers && task.delay <= LONGEST_RELEASED : task.repeats;

  return {
    state() {
      const state = { timers: 0, longTimers: 0, repeating: /** @type {string[]} */ ([]), slowTimers: 0, fastTimers: 0, frameLoops: 0 };
      for (const id in tasks) {
        const { key, kind, delay, repeats } = tasks[id];
        if (repeats) state.repeating[state.repeating.length] = key;
        if (delay > LONGEST_AWAITED) state.longTimers += +(delay <= LONGEST_RELEASED);
        // A frame that is out of sight may get no animation frames.
        else if (!repeats) state.timers += +(kind !== "frame" || window === top);
        else if (kind === "frame") state.frameLoops += 1;
        else if (delay < SLOW) state.fastTimers += 1;
        else state.slowTimers += 1;
      }
      return state;
    },

    /** @param {{length: number, withLongTimers: boolean}} wanted the stretch of time that the next ticks run through */
    beginSpan({ length, withLongTimers }) {
      span = { end: clock.now() + length, withLongTimers };
    },

    /** Runs the next task of the span ahead of its time. Gives nothing at the end, and else the key of a slow one. */
    tick() {
      let next;
      for (const id in tasks) {
        // The clock's creep must not decide the order.
        if (mayRunAhead(tasks[id]) && tasks[id].due + 0.5 < (next?.due ?? span.end)) next = tasks[id];
      }
      const isLong = next !== undefined && next.delay > LONGEST_AWAITED;
      const ahead = (next?.due ?? span.end) - clock.now();
      if (ahead > 0 && (next || span.withLongTimers)) clock.skipped += (ahead + 0.5) | 0;
      if (!next) return null;
      // The page may have stopped waiting.
      if (isLong) span.end = 0;
      try {
        fire(next, stoppedTimers ? clock.skipped : clock.now());
      } catch (error) {
        reportError(error);
      }
      return next.delay >= SLOW ? next.key : "";
    },

    freeze() {
      isFrozen = true;
      for (const id in tasks) cancel(tasks[id]);
    },
  };
}
