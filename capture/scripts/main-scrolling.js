// Whether the page's scripts watch for scrolling, and keeping what they have revealed from being taken away again.
/* exported watchScrolling */

function watchScrolling() {
  /** An element that asks for more of an endless list is no taller than this. */
  const SENTINEL_HEIGHT = 100;
  const { apply, construct } = Reflect;
  const { WeakMap } = window;
  let isWatched = false;
  let hasToured = false;
  let isFrozen = false;

  const listening = EventTarget.prototype;
  listening.addEventListener = noting(listening.addEventListener, (args) => {
    isWatched ||= args[0] === "scroll" || args[0] === "scrollend";
  });
  for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
    const handler = Object.getOwnPropertyDescriptor(owner, "onscroll");
    if (handler?.set) Object.defineProperty(owner, "onscroll", { set: noting(handler.set, () => (isWatched = true)) });
  }

  /**
   * An observer never learns that what it first saw on the tour has left the view.
   * @param {IntersectionObserverCallback} callback
   * @returns {IntersectionObserverCallback}
   */
  function remembering(callback) {
    /** @type {WeakMap<Element, number | "before the tour">} where each element stood when it was first seen */
    const seen = new WeakMap();
    /** @param {IntersectionObserverEntry} entry */
    const isTold = ({ target, isIntersecting, boundingClientRect }) => {
      const place = /** @type {HTMLElement} */ (target).offsetTop ?? 0;
      const first = seen.get(target);
      if (isIntersecting) {
        seen.set(target, first ?? (hasToured ? place : "before the tour"));
        return true;
      }
      // New rows have pushed a sentinel away. If it seemed to stay in view, the list would load for ever.
      const isPushedAway = place !== first && boundingClientRect.height <= SENTINEL_HEIGHT;
      if (typeof first === "number" && !isPushedAway) return false;
      if (typeof first === "number" || !hasToured) seen.delete(target);
      return true;
    };
    return (entries, observer) => {
      const told = isFrozen ? [] : entries.filter(isTold);
      if (told.length > 0) apply(callback, observer, [told, observer]);
    };
  }
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(native, [callback, options], subclass) {
      isWatched = true;
      return construct(native, [typeof callback === "function" ? remembering(callback) : callback, options], subclass);
    },
  });

  return {
    isWatched: () => isWatched,
    beginTour: () => (hasToured = true),
    freeze: () => (isFrozen = true),
  };
}
