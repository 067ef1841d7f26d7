import { get, path, viewer } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { badge, count, empty, field, heading, link, notice, pager, select, short, table, when, words } from "../lib/ui.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Listed, Place, Screen } from "../lib/types.js" */

const PAGE = 50;
const FAMILIES = ["observation", "comparison", "baseline-contract", "change-contract", "contract-evaluation", "external-reference",
  "visual-annotation", "visual-change-workflow", "unrecognized"];

/** @param {Listed} it */
function row(it) {
  if (it.supportState !== "supported") return [words(it.family), h("code", {}, it.relativeDir), badge(it.supportState), it.message, ""];
  const state = it.isAltered ? "altered" : it.overallVerdict ?? it.latestVisualChangeCheckStatus ?? it.comparability ?? it.lifecycleState ?? it.completion;
  const about = [
    it.alias && `${it.alias} of ${it.scene}`, it.label, it.viewport && `${it.viewport.width}×${it.viewport.height}`,
    "annotationItemCount" in it && `${count(it.annotationItemCount, "item")}, ${it.annotationConfirmedItemCount} confirmed`,
    "visualChangeAttemptCount" in it && count(it.visualChangeAttemptCount, "attempt"), it.latestVisualChangeReviewState,
    viewer.mode === "folder" && it.media?.[0].reason && `picture: ${it.media[0].reason}`,
  ];
  return [link(path`/evidence/${it.handle}`, words(it.family)), h("code", {}, short(it.logicalId)), state && badge(state), about.filter(Boolean).join(" · "),
    it.time && h("span", "tight", when(it.time))];
}

/** @param {URLSearchParams} query @returns {Promise<{records: Listed[], footer: Child}>} */
async function fromTheLog(query) {
  const { records, older } = await get("views", Object.fromEntries(query));
  const footer = h("nav", { class: "pager", "aria-label": "Pages" },
    query.has("before") && link(here({ before: null, skip: null }), "Newest", "button"), older && link(here({ skip: null, ...older }), "Older", "button"));
  return { records, footer };
}

/** @param {URLSearchParams} query @returns {Promise<{records: Listed[], footer: Child}>} */
async function fromTheFolder(query) {
  const [page, { records, truncated }] = [Number(query.get("page")), await get("index", { family: query.get("family") })];
  const cut = truncated && notice("unsure", "This list is cut: it has only the newest 500, and none that lies more than six folders deep.");
  return { records: records.slice(page * PAGE, (page + 1) * PAGE), footer: [cut, pager(page, { size: PAGE, total: records.length })] };
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function evidence({ query }) {
  const { records, footer } = await (viewer.mode === "project" ? fromTheLog(query) : fromTheFolder(query));
  const options = FAMILIES.map((it) => /** @type {[string, string]} */ ([it, words(it)]));
  const families = select("family", [["", "All"], ...options], query.get("family"), (family) => go(here({ family, page: null, before: null, skip: null })));
  return {
    title: "Evidence",
    live: true,
    content: [
      heading("Evidence", "The manifests, newest first.", field("Family", families)),
      records.length ? table(["Family", "Id", "State", "About", "When"], records.map(row))
        : empty("No evidence here", "A capture makes some, and `replay` writes it again from the log. A check of untouched scenes makes none."),
      ...[footer].flat(),
    ],
  };
}
