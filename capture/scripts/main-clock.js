// The time that a page's scripts read.
/* exported installClock */

/**
 * @typedef {object} Clock
 * @property {number} skipped the milliseconds by which it was put forward
 * @property {() => number} now what `performance.now()` gives
 * @property {"" | "elapsed" | "absolute"} frame how the running frame callback uses `Date.now()`, if one is running
 */

/**
 * @param {number | null} fixedDate where the date stands, if it does
 * @param {boolean} standsStill whether time passes only when the clock is put forward
 * @returns {Clock}
 */
function installClock(fixedDate, standsStill) {
  /** A script that waits for the clock in a loop must get to its end. */
  const CREEP = 2 ** -20;
  const { floor } = Math;
  const realElapsed = performance.now.bind(performance);
  const realDate = Date.now;
  const start = realDate();
  let crept = 0;
  /** @type {Clock} */
  const clock = { skipped: 0, frame: "", now: () => clock.skipped + (standsStill ? (crept += CREEP) : realElapsed()) };

  const date = () => fixedDate ?? floor((standsStill ? start : realDate()) + clock.skipped);
  const timestamp = () => {
    if (standsStill && clock.frame === "absolute") return floor(clock.skipped);
    // Chart libraries time their animations with Date.now(). If it stood still there, they would never end.
    return fixedDate !== null && clock.frame ? fixedDate + floor(clock.now()) : date();
  };
  Performance.prototype.now = new Proxy(Performance.prototype.now, { apply: clock.now });
  Date.now = new Proxy(Date.now, { apply: timestamp });
  setDate(date);
  if (fixedDate !== null) {
    fixFormats(fixedDate);
    fixTemporal(fixedDate);
  }
  return clock;
}

/** @param {() => number} date */
function setDate(date) {
  const { construct } = Reflect;
  const RealDate = Date;
  window.Date = new Proxy(RealDate, {
    apply: () => new RealDate(date()).toString(),
    construct: (target, args, subclass) => construct(target, args.length > 0 ? args : [date()], subclass),
  });
  RealDate.prototype.constructor = window.Date;
}

/**
 * A format that is given no date takes today's.
 * @param {number} fixed
 */
function fixFormats(fixed) {
  const { apply } = Reflect;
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

/** @param {number} fixed */
function fixTemporal(fixed) {
  const temporal = Reflect.get(window, "Temporal");
  if (!temporal) return;
  const { Now, Instant } = temporal;
  Now.instant = () => Instant.fromEpochMilliseconds(fixed);
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const kind of ["PlainDateTime", "PlainDate", "PlainTime"]) {
    Now[`p${kind.slice(1)}ISO`] = (zone = Now.timeZoneId()) => Now.zonedDateTimeISO(zone)[`to${kind}`]();
  }
}
