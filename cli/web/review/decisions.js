// How a review ends: with an approval, an acceptance or a correction.

import { path, post } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { go, refresh } from "../lib/navigation.js";
import { action, count, field, list, notice, select, tell } from "../lib/ui.js";
import { wordsOf } from "./review.js";

/** @import { Change } from "../lib/types.js" */
/** @import { Verdicts } from "./verdicts.js" */

const MOST_ROWS = 5;

/** @param {Verdicts} verdicts */
function reminder(verdicts) {
  const rows = verdicts.unmarked();
  return rows.length > 0 && notice("unsure", h("div", "stack", `You have not marked ${count(rows.length, "finding")}:`,
    list([...rows.slice(0, MOST_ROWS).map((row) => [wordsOf(row)].flat()), ...(rows.length > MOST_ROWS ? ["and more"] : [])])));
}

/** @param {Verdicts} verdicts */
const correctionField = (verdicts) => field("For whoever makes the edit", h("textarea", { name: "message", rows: 7 }, verdicts.correction()));

/**
 * The buttons of a plain check. A scene with an unwanted finding cannot be approved.
 * @param {string} act
 * @param {string[]} approvable
 * @param {Verdicts} verdicts
 * @param {() => string} sceneOnShow
 */
export function ofCheck(act, approvable, verdicts, sceneOnShow) {
  const spoiled = new Set(verdicts.unwanted().flatMap((row) => row.scenes));
  const clean = approvable.filter((scene) => !spoiled.has(scene));
  const approve = () => {
    const own = sceneOnShow();
    /** @type {[string, string][]} */
    const choices = [["", clean.length > 1 ? `All ${clean.length} that differ${spoiled.size ? " and have nothing unwanted" : ""}` : clean[0]]];
    if (clean.length > 1 && clean.includes(own)) choices.push([own, `Only ${own}`]);
    ask("Make this the baseline", "Approve", [
      h("p", {}, "Later checks will compare with exactly these captures. Nothing is captured again."),
      reminder(verdicts),
      field("Scenes", select("scenes", choices, "")),
      field("Why", h("input", { name: "message", autofocus: true })),
    ], async ({ scenes, message }) => {
      const { notes } = await post(path`checks/${act}/approve`, { scenes: scenes ? [scenes] : clean, message: message || undefined });
      tell(["Approved. Commit `frontend-observer.lock`.", ...notes].join(" "));
      refresh();
    });
  };
  const copy = () => ask("Ask for a correction", "Copy", [h("p", {}, "No change is active, so nothing is recorded. Paste this to your agent."), correctionField(verdicts)],
    ({ message }) => navigator.clipboard.writeText(message).then(() => tell("Copied.")));
  return [
    spoiled.size > 0 && action("Copy a correction…", copy, { class: clean.length ? null : "primary" }),
    action("Approve…", approve, { class: clean.length ? "primary" : null, disabled: clean.length === 0 }),
  ];
}

/** The buttons of an attempt that waits for its review. @param {Change} change @param {Verdicts} verdicts */
export function ofAttempt(change, verdicts) {
  const decide = (/** @type {string} */ step) => async (/** @type {Record<string, string>} */ { message }) => {
    await post(path`changes/${change.id}/steps`, { step, revision: change.revision, message: message || undefined });
    go(path`/changes/${change.id}`);
  };
  const mayAccept = change.lastStatus === "PASS" && verdicts.unwanted().length === 0;
  const accept = () => ask("Accept this attempt", "Accept", [
    h("p", {}, `Attempt ${change.attempts.length} does what was asked. The baseline moves only when you land it.`),
    reminder(verdicts),
    field("Comment", h("input", { name: "message", autofocus: true })),
  ], decide("accept"));
  const correct = () => ask("Request a correction", "Request a correction",
    [h("p", {}, "This allows another attempt. The text goes into the handoff."), correctionField(verdicts)], decide("correct"));
  return [
    action("Request a correction…", correct, { class: mayAccept ? null : "primary" }),
    action("Accept…", accept, { class: mayAccept ? "primary" : null, disabled: !mayAccept }),
  ];
}
