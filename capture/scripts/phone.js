// What a page needs on a phone, before its own scripts run.
/* exported settleWidthEarly */

/**
 * A page without a viewport tag gets its width of 980 px only at its first layout. `clientWidth` does not wait for
 * that, so a script in the body would read either width by chance.
 */
function settleWidthEarly() {
  if (window !== top) return;
  const parsing = new MutationObserver(() => {
    if (!document.body) return;
    parsing.disconnect();
    // Reading this lays the page out.
    if (!document.querySelector("meta[name=viewport i]")) void innerWidth;
  });
  parsing.observe(document, { childList: true, subtree: true });
}
