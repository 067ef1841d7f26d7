// Moving between screens without a reload, which would forget unsaved marks.

import { withQuery } from "./api.js";

/** Draws the current screen again. */
export const refresh = () => dispatchEvent(new Event("refresh"));

/** @param {string} address */
export function go(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** This screen's address with other values in its query. @param {import("./api.js").Query} changes */
export const here = (changes) => withQuery(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });

/** Notes a choice in the address, and stays. @param {import("./api.js").Query} changes */
export const remember = (changes) => history.replaceState(null, "", here(changes));
