import { get, picture, post } from "../lib/api.js";
import { compare } from "../lib/compare.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go, here, refresh } from "../lib/navigation.js";
import { startChange } from "../lib/start.js";
import { action, badge, card, describe, field, heading, link, list, notice, prose, select, tell, when, who } from "../lib/ui.js";

/** @import { Act, Box, Clause, Place, Screen, Status } from "../lib/types.js" */
/** @typedef {{image: string, width: number, height: number, targets: Record<string, Box>}} Shot */

/**
 * @typedef {object} Check
 * @property {string | null} change
 * @property {boolean} isLast
 * @property {boolean} isBaseline
 * @property {string[]} flags
 * @property {Clause[]} draft
 * @property {[string, Status][]} scenes
 * @property {string[]} captured
 * @property {string} scene
 * @property {Shot | null} before
 * @property {Shot | null} after
 * @property {string | null} diff
 * @property {import("../lib/compare.js").Finding[]} findings
 * @property {string | null} missing
 */

/** @param {Act} act @param {Check} check */
function approve(act, check) {
  ask("Make this the baseline", "Approve", [
    h("p", {}, "Later checks will compare with exactly these captures. Nothing is captured again."),
    field("Scenes", select("scenes", /** @type {[string, string][]} */ ([[check.scene, `Only ${check.scene}`], ["", `All ${check.captured.length} that this check captured`]]).slice(0, check.captured.length), check.scene)),
    field("Why", h("input", { name: "message" })),
  ], async ({ scenes, message }) => {
    const { notes } = await post(`checks/${act.id}/approve`, { scenes: scenes ? [scenes] : check.captured, message: message || undefined });
    tell(["Approved. Commit `frontend-observer.lock`.", ...notes].join(" "));
    refresh();
  });
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function check({ part, query }) {
  /** @type {{act: Act, check: Check}} */
  const { act, check } = await get(`checks/${encodeURIComponent(part)}`, { scene: query.get("scene") });
  const index = check.scenes.findIndex(([name]) => name === check.scene);
  const step = (/** @type {number} */ by, /** @type {string} */ text) => check.scenes[index + by] && link(here({ scene: check.scenes[index + by][0] }), text, "button");
  const scenes = select("scene", check.scenes.map(([name, status]) => [name, `${describe(status)[1]}: ${name}`]), check.scene, (scene) => go(here({ scene })));
  scenes.ariaLabel = "Scene";
  const side = (/** @type {Shot | null} */ shot) => shot && { ...shot, source: picture(shot.image) };
  const mayApprove = check.isLast && !check.change && !check.isBaseline && check.after && !check.missing;
  return {
    title: check.scene,
    content: [
      heading([check.scene, badge(check.scenes[index][1]), check.isBaseline && badge("approved", "Now the baseline")],
        [act.kind === "attempt" ? "Attempt by " : "Check by ", who(act.actor), ", ", when(act.time), ". ", link(`/history/${act.id}`, `Entry ${act.seq}`, "tight")],
        check.scenes.length > 1 && [step(-1, "Previous"), scenes, step(1, "Next")],
        check.change && link(`/changes/${check.change}`, "Go to the change", "button primary"),
        mayApprove && action("Approve…", () => approve(act, check), { class: "primary" })),
      check.flags.length > 0 && notice("unsure", h("span", {}, "This result holds only with ", h("code", {}, check.flags.join(" ")))),
      check.missing && notice("unsure", h("span", {}, prose(check.missing))),
      !(check.missing && !check.findings.length) && compare({ before: side(check.before), after: side(check.after), diff: check.diff && picture(check.diff), findings: check.findings },
        mayApprove && check.draft.length > 0 && card("If this was meant",
          h("p", "soft", "These clauses explain all of it."),
          list(check.draft.map((clause) => [`${clause.purpose} `, h("code", {}, clause.text)])),
          action("Start a change from them…", () => startChange({ fromDiff: true })))),
    ],
  };
}
