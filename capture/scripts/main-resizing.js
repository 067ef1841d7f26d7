// A screenshot beyond the viewport sends a test's page a `resize` event, on which many a menu closes.
/* exported holdResizeListeners */

/**
 * Takes the page's listeners away, and gives a function that puts them back.
 * @param {(target: EventTarget) => {resize?: {listener: EventListener, useCapture: boolean, once: boolean}[]}} listenersOf
 */
function holdResizeListeners(listenersOf) {
  /**
   * Zone.js keeps the browser's own methods under other names.
   * @param {EventTarget} target
   * @param {string} name
   */
  const native = (target, name) => (Reflect.get(target, `__zone_symbol__${name}`) ?? Reflect.get(target, name)).bind(target);
  const held = [window, visualViewport].filter((target) => target !== null).map((target) => {
    const handler = target.onresize;
    target.onresize = null;
    const listeners = listenersOf(target).resize ?? [];
    for (const { listener, useCapture } of listeners) native(target, "removeEventListener")("resize", listener, useCapture);
    return { target, handler, listeners };
  });
  return () => {
    for (const { target, handler, listeners } of held) {
      Reflect.set(target, "onresize", handler);
      for (const { listener, useCapture, once } of listeners) native(target, "addEventListener")("resize", listener, { capture: useCapture, once });
    }
  };
}
