// The manifests that are only read: comparisons, contracts, evaluations and workflows. Nothing is worked out again.

import { get, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, card, count, describe, evidenceLink, facts, heading, inline, list, table, when, words } from "../lib/ui.js";
import { Review } from "../review/review.js";
import { sideOf } from "./observation.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Link, Screen } from "../lib/types.js" */
/** @import { Artifact } from "./artifact.js" */
/** @typedef {{clauseId: string, category: string | null, text: string, targets: string[]}} Worded */

/**
 * Findings that are about targets, beside the two captures.
 * @param {{before: Link, after: Link}} links
 * @param {(Pick<import("../review/types.js").Row, "mark" | "label" | "text"> & {targets: string[]})[]} findings
 * @param {import("../lib/dom.js").Child[]} more
 */
async function reviewOf(links, findings, ...more) {
  const [before, after] = await Promise.all([links.before, links.after].map(async ({ handle }) => (handle ? sideOf(await get(path`artifacts/${handle}`)) : null)));
  const numbers = (/** @type {import("../lib/types.js").Box | undefined} */ box) => box && [box.x, box.y, box.width, box.height];
  const boxesOf = (/** @type {string} */ name) => ({ before: numbers(before?.targets[name]), after: numbers(after?.targets[name]) });
  const boxes = findings.map(({ targets }) => targets.map(boxesOf).filter((it) => it.before ?? it.after));
  const missing = before && after ? null : "One of its captures is not in this folder.";
  const rows = findings.map((finding) => ({ ...finding, kind: "", scenes: [""] }));
  return new Review({ rows, scenes: [["", ""]], load: async () => ({ before, after, boxes, missing }) }, ...more);
}

/** @param {Link} link @returns {Promise<Worded[]>} */
const clausesOf = async ({ handle }) => (handle ? (await get(path`contracts/${handle}/view`)).clauses : []);

/** @param {Manifest} subject @returns {string[]} */
const targetsOf = (subject) => [subject.target, subject.subjectTarget, subject.relatedTarget].filter(Boolean);

/** @param {Record<string, Link>} links @param {string[]} names */
const linked = (links, names) => card("Made from", list(names.filter((name) => links[name]).map((name) => evidenceLink(words(name), links[name]))));

/** @param {Artifact} found @param {AbortSignal} signal @returns {Promise<Screen>} */
export async function comparison({ handle, artifact }, signal) {
  const links = await get(path`comparisons/${handle}/view`);
  const findings = artifact.differences.map((/** @type {Manifest} */ it) => ({
    mark: "look", label: words(it.kind), targets: targetsOf(it.subject), text: `${targetsOf(it.subject).join(" and ") || "page"}: ${inline(it.before)} → ${inline(it.after)}`,
  }));
  const section = (/** @type {string} */ key) => artifact[key].length > 0 && card(words(key), list(artifact[key].map(inline)));
  const review = await reviewOf(links, findings,
    ["relationshipChanges", "configurationChanges", "expectedDependencyEvidence"].map(section),
    card("Comparability", list(artifact.comparability.reasons.map((/** @type {Manifest} */ it) => it.message))),
    linked(links, ["before", "after"]));
  return {
    title: "Comparison",
    onshow: () => review.open(signal),
    content: [
      heading(["Comparison", badge(artifact.comparability.state)], [`${count(findings.length, "difference")}, `, when(artifact.provenance.comparedAt)]),
      review.content,
    ],
  };
}

/** @param {Artifact} found @param {AbortSignal} signal @returns {Promise<Screen>} */
export async function evaluation({ handle, artifact }, signal) {
  const links = await get(path`evaluations/${handle}/view`);
  const clauses = (await Promise.all([links.change, links.baseline].map(clausesOf))).flat();
  const results = artifact.clauseResults.map((/** @type {Manifest} */ it) => {
    const [clause, [tone, label]] = [clauses.find((known) => known.clauseId === it.clauseId), describe(it.status)];
    return { mark: { good: "ok", bad: "fail" }[tone] ?? "look", label, text: [clause?.text ?? it.clauseId, it.reason].filter(Boolean).join(": "), targets: clause?.targets ?? [] };
  });
  const unexpected = artifact.unexpectedChanges.map((/** @type {Manifest} */ it) => ({
    mark: "fail", label: "Not asked for", targets: targetsOf(it.subject), text: `${targetsOf(it.subject).join(" and ") || "page"}: ${it.element?.description ?? it.differenceKind}`,
  }));
  const review = await reviewOf(links, [...unexpected, ...results], linked(links, ["comparison", "baseline", "change", "before", "after"]));
  return {
    title: "Evaluation",
    onshow: () => review.open(signal),
    content: [
      heading(["Evaluation", badge(artifact.overallVerdict)], when(artifact.provenance.evaluatedAt)),
      review.content,
    ],
  };
}

/** @param {Artifact} found @returns {Promise<Screen>} */
export async function contract({ handle, family }) {
  const clauses = await clausesOf({ status: "resolved", handle });
  const rows = clauses.map((it) => [h("code", {}, it.text), words(it.category ?? "baseline")]);
  return { title: words(family), content: [heading(words(family), count(rows.length, "clause")), table(["Clause", "Category"], rows)] };
}

/** @param {Artifact} found @returns {Promise<Screen>} */
export async function workflow({ handle, artifact }) {
  const { view } = await get(path`visual-changes/${handle}/view`);
  const rows = artifact.attempts.map((/** @type {Manifest} */ { check, review }, /** @type {number} */ index) => [
    index + 1, badge(check.status),
    `${count(check.failedClauseIds.length + check.failedReferenceRequirementIds.length, "failure")}, ${count(check.unexpectedChangeCount, "unexpected change")}`,
    badge(review.state), h("span", "row", Object.entries(view.attempts[index]).map(([name, link]) => evidenceLink(words(name), link))),
  ]);
  const { activation, governanceResults } = artifact;
  return {
    title: "Workflow",
    content: [
      heading("Workflow", ["One scene of a change, as it stood on ", when(artifact.provenance.createdAt)]),
      h("div", "halves",
        card("Summary", facts([
          ["Begun from", words(artifact.scope.entryMode)], ["Activated", activation ? when(activation.activatedAt) : "No"],
          ["Restored", activation?.restoredAt && when(activation.restoredAt)], ["Governance", Object.keys(governanceResults ?? {}).map(words).join(", ")],
        ])),
        linked(view, ["baselineObservation", "annotation", "changeContract", "baselineContract", "approvedReference"])),
      rows.length > 0 && table(["Attempt", "Result", "Counts", "Review", "Evidence"], rows),
    ],
  };
}
