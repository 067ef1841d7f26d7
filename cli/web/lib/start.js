// Starting a change, and showing its scope.

import { Refusal, path, post } from "./api.js";
import { ask } from "./dialog.js";
import { fill, h } from "./dom.js";
import { go } from "./navigation.js";
import { count, facts, field, notice, short, tick } from "./ui.js";

/** @import { Change } from "./types.js" */

/** @type {Record<string, string>} */
const PURPOSES = { request: "Must happen", expect: "Must follow", allow: "May happen", protect: "Must hold", preserve: "Must still hold" };

/** Scenes with the same terms are shown together. @param {Change} change */
export function scope(change) {
  const groups = Map.groupBy(change.scenes, (it) => JSON.stringify([it.clauses, it.supersedes, it.referenceId, it.bindings]));
  const terms = [...groups.values()].map((group) => {
    const [{ clauses, supersedes, referenceId, bindings }] = group;
    return h("div", "terms", h("h3", {}, group.map((it) => it.scene).join(", ")), facts([
      ["Must match", referenceId && `design ${short(referenceId)}: ${bindings.map((it) => `${it.referenceRegion} as ${it.runtimeTarget}`).join(", ")}`],
      ...clauses.map(({ purpose, text }) => /** @type {[string, Node]} */ ([PURPOSES[purpose], h("code", {}, text)])),
      ["Sets aside", supersedes.join(", ")],
    ]));
  });
  const others = change.unchangedScenes.length;
  return [
    change.afterEdit && notice("unsure", "These terms were drafted after the edit had been made."),
    ...terms,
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

/** @param {object} origin What it starts from. Without any, typed clauses are all that it has. */
export function startChange(origin) {
  const isBare = Object.keys(origin).length === 0;
  const lines = (/** @type {string} */ name, /** @type {string} */ placeholder) => field(PURPOSES[name], h("textarea", { name, rows: 2, placeholder, required: name === "request" }), "One clause a line.");
  propose("Start a change", "Start", [
    field("Title", h("input", { name: "title", required: true, maxlength: 200 })),
    field("Notes for whoever makes the edit", h("textarea", { name: "note", rows: 2 })),
    isBare && lines("request", "sidebar.width -30"),
    lines("protect", "header.height unchanged"),
    !("fromDiff" in origin) && tick("Other things may move, resize and wrap as a result", { name: "reflow", checked: true }),
  ], (values, confirmed) => {
    const typed = ["request", "protect"].flatMap((purpose) => (values[purpose] ?? "").split("\n").filter((text) => text.trim()).map((text) => ({ purpose, text })));
    const clauses = values.reflow ? [...typed, { purpose: "allow", text: "page reflow" }] : typed;
    return post("changes", { ...origin, title: values.title, note: values.note || undefined, clauses, confirmed });
  });
}
