// A scene's baselines: one beside the one that it replaced, and all of them in a row.

import { get, path, picture, withQuery } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { here } from "../lib/navigation.js";
import { heading, link, list, pager, when, who } from "../lib/ui.js";
import { crops, pictured, toneOf, whenSeen } from "../review/pictures.js";
import { Review, wordsOf } from "../review/review.js";
import { isForReview } from "../review/verdicts.js";

/** @import { Page, Place, Screen, Still } from "../lib/types.js" */
/** @import { Pictured, Row } from "../review/types.js" */

const MOST_LINES = 3;

/** @param {string} scene @param {string} approval @returns {Promise<{rows: Row[], scene: Pictured}>} */
async function succession(scene, approval) {
  const answer = await get(path`scenes/${scene}/${approval}`);
  return { rows: answer.rows, scene: pictured(answer.pictured) };
}

/** It shows what changed, where anything did. @param {Still} still @param {boolean} isCurrent @param {boolean} isOpen */
function tile({ scene, approval, time, actor, message, change, image }, isCurrent, isOpen) {
  const [pictures, lines] = [h("span", "still", h("img", { src: picture(image), alt: "", loading: "lazy" })), h("div")];
  const explain = async () => {
    const { rows, scene: both } = await succession(scene, approval);
    const [changed, placed] = [rows.filter(isForReview), rows.findIndex((_, number) => both.boxes[number]?.length)];
    if (placed >= 0) fill(pictures, h("span", "crops", crops(both, both.boxes[placed], toneOf(rows[placed]))));
    const more = changed.length > MOST_LINES ? [`and ${changed.length - MOST_LINES} more`] : [];
    fill(lines, list([...changed.slice(0, MOST_LINES).map((row) => [wordsOf(row)].flat()), ...more], both.missing ?? (both.before ? "Nothing differs from the one before." : "The first baseline.")));
  };
  return whenSeen(h("li", "tile",
    h("a", { href: here({ approval, row: null, element: null }), "aria-current": isOpen ? "true" : null }, pictures,
      h("span", "row spread", h("strong", {}, message ?? "Approved"), isCurrent && h("span", "badge accent", "Current"))),
    h("div", "", h("p", "soft", who(actor), ", ", link(`/history/${approval}`, when(time)), change && [". ", link(`/changes/${change}`, "See the change")]), lines)),
  () => explain().catch((error) => fill(lines, error.message)));
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function scene({ part, query, signal }) {
  const page = Number(query.get("page"));
  /** @type {Page<Still>} */
  const stills = await get(path`scenes/${part}`, { page });
  const name = stills.items[0]?.scene ?? part;
  const approval = query.get("approval") ?? stills.items[0]?.approval;
  const { rows, scene: both } = await succession(name, approval);
  const review = new Review({ rows, scenes: [[name, name]], load: async () => both });
  return {
    title: name,
    live: true,
    content: [
      heading(name, ["The baseline of ", link(`/history/${approval}`, `approval ${approval.slice(0, 12)}`), both.before ? ", beside the one that it replaced." : "."],
        link(withQuery("/history", { scene: name }), "All its acts", "button")),
      review.content,
      h("h2", {}, "Its baselines, newest first"),
      h("ol", "tiles film", stills.items.map((still, index) => tile(still, page === 0 && index === 0, still.approval === approval))),
      pager(page, stills, true),
    ],
    onshow: () => review.open(signal),
  };
}
