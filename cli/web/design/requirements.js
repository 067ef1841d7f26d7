// What a design requires. Changing or removing a requirement makes its next revision.

import { path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/navigation.js";
import { action, field, list, select } from "../lib/ui.js";
import { CATEGORIES, authored } from "../annotate/intents.js";

/** @import { Manifest } from "../lib/api.js" */

const NEW_REVISION = "This makes a new revision of the design, which needs its own approval.";

/** @param {Manifest} requirement */
function wording({ subject, tolerance }) {
  const what = subject.region ? `${subject.region}.${subject.property}` : `${subject.subjectRegion} ${subject.measurement ?? subject.relationship} ${subject.relatedRegion}`;
  return tolerance ? `${what} ${tolerance.kind === "exact" ? "exact" : `±${tolerance.amount}${tolerance.kind === "percent" ? "%" : ""}`}` : what;
}

/** @param {string} handle @param {Manifest[]} all @param {boolean} mayRevise */
export function requirements(handle, all, mayRevise) {
  /** @param {Manifest} old @param {Manifest[]} replacement */
  const revise = async (old, replacement) => {
    const kept = all.flatMap((it) => (it === old ? replacement : [it])).map((it) => ({ ...it, requirementId: undefined }));
    go(path`/evidence/${(await post(path`references/${handle}/revise`, { requirements: kept })).handle}`);
  };
  /** @param {Manifest} it */
  const change = (it) => {
    const isPercent = it.tolerance?.kind === "percent";
    ask(`Change ${wording(it)}`, "Change", [
      it.tolerance && field(isPercent ? "Within how many percent" : "Within how many pixels of the image", h("input", { type: "number", name: "amount", min: 0, step: "any", value: it.tolerance.amount ?? 0 })),
      field("Its part in the change", select("category", CATEGORIES, it.expectedDependentMode ?? it.category)),
      h("p", "soft", NEW_REVISION),
    ], ({ amount, category }) => {
      const tolerance = Number(amount) ? { kind: isPercent ? "percent" : "absolute-reference-px", amount: Number(amount) } : { kind: "exact" };
      return revise(it, [{ ...authored(category), subject: it.subject, tolerance: it.tolerance && tolerance }]);
    });
  };
  const remove = (/** @type {Manifest} */ it) => ask(`Remove ${wording(it)}`, "Remove", h("p", {}, NEW_REVISION), () => revise(it, []));
  const line = (/** @type {Manifest} */ it) => h("div", "row spread", h("span", {}, h("code", {}, wording(it)), ` ${it.category}`),
    mayRevise && h("span", "row", action("Change…", () => change(it), { class: "small" }), action("Remove…", () => remove(it), { class: "small" })));
  return list(all.map(line), "None yet. Mark a region, and require something of it.");
}
