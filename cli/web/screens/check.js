// A check or an attempt, reviewed by cause.

import { get, mayWrite, path } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { startChange } from "../lib/start.js";
import { action, badge, card, count, describe, heading, link, list, notice, prose, when, who } from "../lib/ui.js";
import { ofAttempt, ofCheck } from "../review/decisions.js";
import { pictured } from "../review/pictures.js";
import { Review } from "../review/review.js";
import { Verdicts, isForReview } from "../review/verdicts.js";

/** @import { Act, Change, Clause, Place, Screen, Status } from "../lib/types.js" */

/**
 * @typedef {object} Check
 * @property {Status} status
 * @property {string | null} change
 * @property {string | null} latest
 * @property {string[]} flags
 * @property {string[]} remarks
 * @property {Clause[]} draft
 * @property {[string, Status][]} scenes
 * @property {string[]} approvable
 * @property {string[]} approved
 * @property {import("../review/types.js").Row[]} rows
 * @property {number} omittedRows
 * @property {string | null} missing
 */

/** @param {Check} check */
function draftCard({ draft, rows, flags }) {
  const leavesSome = flags.length > 0 || rows.some(({ mark }) => mark === "stop" || mark === "look");
  return card("If this was meant",
    h("p", "soft", leavesSome ? "These clauses cover the edits. They do not settle what needs a look, or what the flags left out." : "These clauses cover every edit."),
    list(draft.map((clause) => [`${clause.purpose} `, h("code", {}, clause.text)])),
    action("Start a change from them…", () => startChange({ fromDiff: true })));
}

/** @param {Act} act @param {Check} check @param {Change | null} change */
function notices(act, { latest, flags, remarks, missing, approvable, omittedRows }, change) {
  const isReplaced = mayWrite() && !change && latest !== act.id && approvable.length > 0;
  const lastAttempt = change?.attempts.at(-1)?.by.act;
  return [
    isReplaced && notice("unsure", h("span", {}, "Only the last check of this branch and working copy can be approved, and this is not it. ", latest && link(`/checks/${latest}`, "Open the last check"))),
    act.kind === "attempt" && lastAttempt !== act.id && notice("unsure", link(`/checks/${lastAttempt}`, "There is a later attempt.")),
    change && act.kind !== "attempt" && notice("accent", h("span", {}, "An active change judged this check. Only its attempts are reviewed.")),
    flags.length > 0 && notice("unsure", h("span", {}, "This result holds only with ", h("code", {}, flags.join(" ")))),
    ...[missing, ...remarks, omittedRows > 0 && `It has ${count(omittedRows, "more finding")}, which \`show\` lists.`].map((text) => text && notice("unsure", h("span", {}, prose(text)))),
  ];
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function check({ part, signal }) {
  /** @type {{act: Act, review: Check}} */
  const { act, review: check } = await get(path`checks/${part}`);
  /** @type {Change | null} */
  const change = check.change ? (await get(path`changes/${check.change}`)).change : null;
  const isAwaited = change?.state === "review-required" && change.attempts.at(-1)?.by.act === act.id;
  const mayApprove = !change && check.latest === act.id && check.approvable.length > 0 && !check.missing;
  const verdicts = mayWrite() && (isAwaited || mayApprove) ? new Verdicts(act.id, check.rows) : undefined;

  const finish = h("div", "row");
  const onverdict = () => verdicts && redraw(finish, change ? ofAttempt(change, verdicts) : ofCheck(act.id, check.approvable, verdicts, () => review.scene));
  onverdict();
  const review = new Review({
    rows: check.rows, verdicts, finish, onverdict,
    scenes: check.scenes.map(([name, status]) => [name, `${name}: ${describe(status)[1]}`]),
    load: (scene) => get(path`checks/${act.id}/scenes/${scene}`).then(pictured),
  }, mayApprove && check.draft.length > 0 && draftCard(check));

  const rows = check.rows.filter(isForReview);
  const touched = new Set(rows.flatMap((row) => row.scenes)).size;
  const tally = rows.length ? `${count(rows.length + check.omittedRows, "finding")} in ${touched} of ${count(check.scenes.length, "scene")}` : count(check.scenes.length, "scene");
  const number = (change?.attempts.findIndex(({ by }) => by.act === act.id) ?? -1) + 1;
  const title = number ? `Attempt ${number}: ${change?.title}` : "Check";
  const approved = check.approvable.length ? `${count(check.approved.length, "scene")} approved` : "Now the baseline";
  return {
    title,
    live: true,
    content: [
      heading([title, badge(check.status), check.approved.length > 0 && badge("approved", approved)],
        [`${tally}. By `, who(act.actor), ` on ${act.branch}, `, when(act.time), ". ", link(`/history/${act.id}`, `Entry ${act.seq}`, "tight")],
        change && link(`/changes/${change.id}`, "Go to the change", verdicts ? "button" : "button primary"), finish),
      ...notices(act, check, change),
      review.content,
    ],
    onshow: () => review.open(signal),
  };
}
