// The parts that screens are made of.

import { mayWrite, path } from "./api.js";
import { fill, h, set } from "./dom.js";
import { here } from "./navigation.js";

/** @import { Attributes, Child } from "./dom.js" */

/** @type {Record<string, [string, string]>} */
const STATES = {
  PASS: ["good", "Passed"],
  FAIL: ["bad", "Failed"],
  REVIEW_REQUIRED: ["unsure", "Needs a look"],
  BLOCKED: ["unsure", "Blocked"],
  initial: ["plain", "Open"],
  "review-required": ["unsure", "Waits for review"],
};
const GOOD = ["pass", "passed", "ok", "accepted", "landed", "approved", "adequate", "confirmed", "comparable", "bound", "correlated", "complete"];
const BAD = ["fail", "failed", "altered", "revoked-key", "conflict", "inadequate", "incomparable", "malformed-json", "invalid-structure", "unreadable"];
const PLAIN = ["abandoned", "uninterpreted", "not-established", "none", "imported", "not-captured", "superseded"];

/** `not-established` as "Not established". @param {string} word */
export const words = (word) => word.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ").toLowerCase().replace(/^./, (first) => first.toUpperCase());

/** @param {string} state @returns {[string, string]} Its tone and its name. */
export function describe(state) {
  const tone = GOOD.includes(state) ? "good" : BAD.includes(state) ? "bad" : PLAIN.includes(state) ? "plain" : "unsure";
  return STATES[state] ?? [tone, words(state)];
}

/** @param {string} state @param {string} [text] */
export const badge = (state, text) => h("span", `badge ${describe(state)[0]}`, text ?? describe(state)[1]);

/** A message in which `backticks` mark commands. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} id */
export const short = (id) => (id.split("-").at(-1) ?? id).slice(0, 12);

const TIME = new Intl.DateTimeFormat(undefined, { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" });

/** @param {string} time */
export const when = (time) => h("time", { datetime: time, title: time }, TIME.format(new Date(time)));

/** An actor's name. The address shows on hover. @param {string} actor */
export const who = (actor) => h("span", { title: actor }, actor.replace(/\s*<.*>$/, "") || actor);

/** @param {string} href @param {Child} text @param {string} [look] */
export const link = (href, text, look) => h("a", { href, class: look }, text);

/** @param {string} name @param {import("./types.js").Link | undefined} found */
export function evidenceLink(name, found) {
  if (!found) return null;
  const problem = found.reason ?? (found.count ? `${found.count} artifacts have its id` : "it is missing");
  return found.handle ? link(path`/evidence/${found.handle}`, name) : h("span", "soft", `${name}: ${problem}`);
}

/** @param {Child} title @param {Child} about @param {Child[]} actions */
export const heading = (title, about, ...actions) => h("div", "heading", h("div", "", h("h1", {}, title), h("p", "soft", about)), h("div", "row", ...actions));

/** @param {string} title @param {Child[]} content */
export const card = (title, ...content) => h("section", "card", h("h2", {}, title), ...content);

/** @param {string} title @param {string} advice */
export const empty = (title, advice) => h("div", "empty", h("h2", {}, title), h("p", "soft", prose(advice)));

/** @param {string} tone @param {Child[]} content */
export const notice = (tone, ...content) => h("div", `notice ${tone}`, ...content);

/** @param {Child[]} items @param {string} [otherwise] */
export const list = (items, otherwise = "None.") => (items.length ? h("ul", "lines", items.map((item) => h("li", {}, item))) : h("p", "soft", otherwise));

/** Those without a value are left out. @param {[string, Child][]} pairs */
export const facts = (pairs) => h("dl", {}, pairs.filter(([, value]) => value || value === 0).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

/** @param {string[]} columns @param {Child[][]} rows */
export function table(columns, rows) {
  const body = rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))));
  return h("div", "card flush", h("table", {}, h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))), h("tbody", {}, body)));
}

/** Any value of a manifest on one line. @param {unknown} value @returns {string} */
export function inline(value) {
  if (Array.isArray(value)) return value.map(inline).join(", ") || "none";
  if (value === null || typeof value !== "object") return String(value ?? "none");
  return Object.entries(value).map(([key, inner]) => `${words(key).toLowerCase()} ${inline(inner)}`).join(", ") || "none";
}

/** @param {string} title @param {unknown} value */
export const raw = (title, value) => h("details", "", h("summary", {}, title), h("pre", { tabindex: 0 }, JSON.stringify(value, null, 2)));

/** @param {string} name @param {Child} control @param {string} [hint] */
export const field = (name, control, hint) => h("label", "field", h("span", {}, name), control, hint && h("small", "soft", prose(hint)));

/** @param {string} name @param {Attributes} attributes */
export const tick = (name, attributes) => h("label", "tick", h("input", { type: "checkbox", ...attributes }), name);

/**
 * @param {string} name
 * @param {(string | [string, string])[]} options Each value, or it and its text.
 * @param {string | null | undefined} chosen
 * @param {(value: string) => unknown} [choose]
 */
export function select(name, options, chosen, choose) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const choices = pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { name, onchange: (event) => choose?.(event.target.value) }, choices);
}

/** Buttons of which one is pressed. @param {string} name @param {string[]} options @param {string} chosen @param {(value: string) => void} choose */
export function segments(name, options, chosen, choose) {
  const buttons = options.map((option) => {
    const onclick = () => {
      buttons.forEach((other, index) => set(other, { "aria-pressed": options[index] === option }));
      choose(option);
    };
    return h("button", { type: "button", "aria-pressed": option === chosen, onclick }, words(option));
  });
  return h("div", { class: "segments", role: "group", "aria-label": name }, buttons);
}

/** @param {number} page @param {{size: number, total: number}} list @param {boolean} [isOpenEnded] Whether there may be more than `total`. */
export function pager(page, { size, total }, isOpenEnded) {
  const [first, last] = [page * size + 1, Math.min(total, (page + 1) * size)];
  return total > size && h("nav", { class: "pager", "aria-label": "Pages" },
    page > 0 && link(here({ page: page - 1 || null }), "Previous", "button"),
    h("span", "soft", `${first} to ${last}${isOpenEnded ? "" : ` of ${total}`}`),
    last < total && link(here({ page: page + 1 }), "Next", "button"));
}

const toasts = document.body.appendChild(h("div", { class: "toasts", role: "status" }));

export const forgetFailure = () => toasts.querySelector(".bad")?.remove();

/** A failure stays until the person does something else. @param {string | Error} news */
export function tell(news) {
  const failed = news instanceof Error;
  const toast = notice(failed ? "bad" : "good", h("span", {}, prose(failed ? news.message : news)), h("button", { onclick: () => toast.remove() }, "Dismiss"));
  fill(toasts, toast);
  if (!failed) setTimeout(() => toast.remove(), 5000);
}

/** A button that waits for its work, and says why that failed. @param {string} text @param {() => unknown} work @param {Attributes} [attributes] */
export function button(text, work, attributes = {}) {
  const onclick = async () => {
    if (it.ariaBusy) return;
    it.ariaBusy = "true";
    forgetFailure();
    await (async () => work())().catch(tell);
    it.ariaBusy = null;
  };
  const it = h("button", { type: "button", name: text, onclick, ...attributes }, text);
  return it;
}

/** A button that records an act. Only a project has any. @param {string} text @param {() => unknown} work @param {Attributes} [attributes] */
export const action = (text, work, attributes = {}) => mayWrite() && button(text, work, attributes);
