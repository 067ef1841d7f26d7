import { get, path, picture, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, heading, link, list, pager, when, who } from "../lib/ui.js";

/** @import { Deed, Place, Screen } from "../lib/types.js" */

/**
 * @typedef {object} Frame
 * @property {string} approval
 * @property {string} time
 * @property {string} actor
 * @property {string} [message]
 * @property {string} [note]
 * @property {string | null} image
 * @property {{title: string, started: Deed}} [change]
 * @property {{target: string, description: string}[]} differences
 */

const PAGE = 12;
const MOST_LINES = 4;

/** @param {Frame} frame @param {boolean} isNewest */
function still({ approval, time, actor, message, note, image, change, differences }, isNewest) {
  const lines = differences.slice(0, MOST_LINES).map((line) => `${line.target}: ${line.description.replaceAll("->", "→")}`);
  return h("li", "tile",
    h("a", { href: `/history/${approval}` }, image && h("img", { src: picture(image), alt: "", loading: "lazy" }),
      h("span", "row spread", h("strong", {}, message ?? "Approved"), isNewest && h("span", "badge accent", "Current"))),
    h("div", "",
      h("p", "soft", who(actor), ", ", when(time), change && [". ", link(`/changes/${change.started.act}`, "See the change")]),
      list(differences.length > MOST_LINES ? [...lines, `and ${differences.length - MOST_LINES} more`] : lines, note ?? "Nothing differs from the one before.")));
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function scene({ part, query }) {
  /** @type {{frames: Frame[]}} */
  const { frames } = await get(path`scenes/${part}`);
  const page = Number(query.get("page"));
  return {
    title: part,
    live: true,
    content: [
      heading(part, `${count(frames.length, "baseline")}, newest first.`, link(withQuery("/history", { scene: part }), "All its acts", "button")),
      h("ol", "tiles film", frames.slice(page * PAGE, (page + 1) * PAGE).map((frame) => still(frame, frame === frames[0]))),
      pager(page, PAGE, frames.length),
    ],
  };
}
