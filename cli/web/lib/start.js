// Starting a change, and showing its scope.

import { Refusal, path, post } from "./api.js";
import { ask } from "./dialog.js";
import { fill, h } from "./dom.js";
import { go } from "./navigation.js";
import { clearProblems, markField } from "./problems.js";
import { count, facts, field, link, notice, prose, tick } from "./ui.js";

/** @import { Change, Clause } from "./types.js" */

const MOST_NAMES = 6;
const TYPING_PAUSE_MS = 300;

/** @type {Record<string, string>} */
const PURPOSES = { request: "Must happen", expect: "Must follow", allow: "May happen", protect: "Must hold", preserve: "Must still hold" };

/** @param {Clause} clause @returns {[string, Node]} */
const clauseFact = ({ purpose, text }) => [PURPOSES[purpose], h("code", {}, text)];

/** @param {string[]} names */
const sceneNames = (names) => (names.length > MOST_NAMES ? h("details", "", h("summary", {}, count(names.length, "scene")), names.join(", ")) : h("h3", {}, names.join(", ")));

/** Scenes with the same terms are shown together. @param {Change} change */
export function scope(change) {
  const groups = Map.groupBy(change.scenes, (it) => JSON.stringify([it.clauses, it.supersedes, it.referenceId, it.bindings]));
  const terms = [...groups.values()].map((group) => {
    const [{ clauses, supersedes, referenceId, bindings }] = group;
    return h("div", "terms", sceneNames(group.map((it) => it.scene)), facts([
      ["Must match", referenceId && `the design, with ${bindings.map((it) => `${it.referenceRegion} as ${it.runtimeTarget}`).join(", ")}`],
      ...clauses.map(clauseFact),
      ["Sets aside", supersedes.join(", ")],
    ]));
  });
  const others = change.unchangedScenes.length;
  return [
    change.afterEdit && notice("unsure", "These terms were drafted after the edit had been made."),
    change.amends && notice("unsure", link(path`/changes/${change.amends}`, "The scope was amended after the work began.")),
    ...terms,
    ...change.newScenes.map((it) => h("div", "terms", h("h3", {}, it.scene), facts([["Must be made", `a new page at ${it.path}`], ...it.clauses.map(clauseFact)]))),
    change.droppedScenes.length > 0 && h("div", "terms", facts([["Dropped", change.droppedScenes.join(", ")]])),
    h("p", "soft", `Nothing else may change${others ? `, and nothing at all on ${count(others, "other scene")}` : ""}.`),
  ];
}

/**
 * A dialog that makes a change. A scope that needs confirming is shown first, and confirmed only as it was shown.
 * @param {string} title
 * @param {string} verb
 * @param {import("./dom.js").Child} content
 * @param {(values: Record<string, string>, confirmed?: string) => Promise<{change: Change}>} send
 */
export function propose(title, verb, content, send) {
  const proposal = h("div", { "aria-live": "polite" });
  /** The digest of the scope on show. @type {string | undefined} */
  let seen;
  ask(title, verb, [h("div", "stack", content), proposal], async (values) => {
    try {
      return go(path`/changes/${(await send(values, seen)).change.id}`);
    } catch (error) {
      if (!(error instanceof Refusal && error.proposed)) throw error;
      fill(proposal, scope(error.proposed), notice("unsure", `If this scope is right, press “${verb}” again.`));
      seen = error.digest;
      return false;
    }
  });
}

/** @param {string} purpose @param {string} placeholder */
const clauseField = (purpose, placeholder) => field(PURPOSES[purpose], h("textarea", { name: purpose, rows: 2, placeholder }), "One clause a line.");

/** The clauses in a dialog's fields. @param {Record<string, string>} values @returns {Clause[]} */
function typedClauses(values) {
  const linesOf = (/** @type {string} */ purpose) => (values[purpose] ?? "").split("\n").map((text) => text.trim()).filter(Boolean);
  return Object.keys(PURPOSES).flatMap((purpose) => linesOf(purpose).map((text) => ({ purpose, text })));
}

/** @param {object} origin @param {Record<string, string>} values */
function request(origin, values) {
  const clauses = typedClauses(values);
  if (values.reflow) clauses.push({ purpose: "allow", text: "page reflow" });
  const [, name, address] = values.page?.match(/^\s*([^=]+?)\s*=\s*(.*?)\s*$/) ?? [];
  const [pages, scenes] = [name ? { added: { [name]: address } } : undefined, values.scenes?.split(/[\s,]+(?![^{]*})/).filter(Boolean)];
  return { ...origin, title: values.title?.trim() || "Untitled", note: values.note?.trim() || undefined, clauses, pages, scenes };
}

/**
 * The dialog shows the scope that it would record, and only that very scope is started.
 * @param {object} origin What it starts from. Without any, typed clauses and a new page are all that it has.
 */
export function startChange(origin) {
  const [isBare, isDrafted] = [Object.keys(origin).length === 0, "fromDiff" in origin];
  const shown = h("section", { class: "stack proposal", "aria-live": "polite" });
  const show = (/** @type {import("./dom.js").Child[]} */ content) => fill(shown, h("h3", {}, "The scope that will be recorded"), ...content);
  /** The digest of the scope on show. @type {string | undefined} */
  let confirmed;
  let [turn, timer] = [0, 0];
  const form = ask("Start a change", "Start", [
    field("Title", h("input", { name: "title", required: true, maxlength: 200 })),
    field("Notes for whoever makes the edit", h("textarea", { name: "note", rows: 2 })),
    h("details", { open: isBare }, h("summary", {}, isBare ? "Clauses" : "More clauses"), h("div", "stack",
      clauseField("request", "{.card}.padding = 24px\ncolor #2563eb -> #7c3aed"), clauseField("allow", "{nav} restyle"), clauseField("protect", "{header} unchanged"),
      h("details", "", h("summary", {}, "Other purposes"), h("div", "stack", clauseField("expect", "main.y +10"), clauseField("preserve", "page fits-viewport"))))),
    isBare && field("A new page", h("input", { name: "page", placeholder: "reports=/reports", pattern: "[^=]+=\\s*/.*" }), "Its name and its path."),
    !isBare && !isDrafted && field("Only these scenes", h("input", { name: "scenes", placeholder: "*@desktop" }), "If this is empty, it covers each scene that shows the element."),
    !isDrafted && tick("Other things may move, resize and wrap as a result", { name: "reflow", checked: true }),
    shown,
  ], async (values) => {
    try {
      return go(path`/changes/${(await post("changes", { ...request(origin, values), confirmed })).change.id}`);
    } catch (error) {
      if (!(error instanceof Refusal && error.proposed)) throw error;
      show([scope(error.proposed), notice("unsure", "This is the scope now. If it is right, press “Start” again.")]);
      confirmed = error.digest;
      return false;
    }
  });

  async function preview() {
    const [own, values] = [++turn, Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]))];
    if (isBare && !typedClauses(values).length && !values.page) return show([h("p", "soft", "Type a clause, or name a new page.")]);
    const answer = await post("proposals", request(origin, values)).catch((/** @type {Error} */ error) => error);
    if (own !== turn) return;
    clearProblems(form);
    confirmed = answer instanceof Error ? undefined : answer.digest;
    if (!(answer instanceof Error)) show([scope(answer.proposed)]);
    else show([markField(form, answer) ? h("p", "soft", "Correct the marked field.") : notice("bad", h("span", {}, prose(answer.message)))]);
  }

  form.addEventListener("input", (event) => {
    if (["title", "note"].includes(/** @type {HTMLInputElement} */ (event.target).name)) return;
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  });
  preview();
}

/** @param {Change} change @param {(amendment: object) => Promise<{change: Change}>} send */
export function amendChange(change, send) {
  propose("Alter the scope", "Amend", [
    h("p", {}, "This starts a linked change in place of this one. The record shows that the scope moved."),
    change.clauses.map(({ text }, index) => tick(`Drop ${text}`, { name: `drop-${index}` })),
    clauseField("request", "{nav} gains 'Reports'"),
    clauseField("allow", "page reflow"),
    field("Why", h("input", { name: "message" })),
  ], (values, confirmed) => {
    const droppedClauses = change.clauses.filter((_, index) => values[`drop-${index}`]).map(({ text }) => text);
    return send({ clauses: typedClauses(values), droppedClauses, message: values.message || undefined, confirmed });
  });
}
