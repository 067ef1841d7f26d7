import { get, path, picture, post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { action, badge, count, empty, heading, link, notice, pager, prose, when, words } from "../lib/ui.js";

/** @import { ChangeSummary, Page, Place, Screen } from "../lib/types.js" */
/** @typedef {{scene: string, state: string, check: string | null, isApproved: boolean, image: string | null, handle: string | null}} Tile */

/**
 * @typedef {object} Overview
 * @property {{branch: string, next: string, change?: ChangeSummary, lastCheck?: {act: string, time: string}}} status
 * @property {string[]} flags
 * @property {boolean} checksNewScenes
 * @property {Record<string, number>} counts
 * @property {string | null} toReview
 * @property {Page<Tile>} tiles
 */

const runCheck = async () => go(`/checks/${(await post("checks")).act}`);

/** @param {Tile} tile */
function tile({ scene, state, check, isApproved, image, handle }) {
  const [past, drawn] = [path`/scenes/${scene}`, handle && path`/evidence/${handle}`];
  const href = check ? withQuery(`/checks/${check}`, { scene }) : isApproved ? past : drawn;
  return h("li", "tile",
    h("a", { href },
      image ? h("img", { src: picture(image), alt: "", loading: "lazy", decoding: "async" }) : h("span", "blank soft", "No picture yet"),
      h("span", "row spread", h("strong", {}, scene), badge(state))),
    h("div", "row soft", drawn && link(drawn, "Annotate"), isApproved && link(past, "Baselines")));
}

/** What to do next, here if it can be done here. @param {Overview} overview */
function nextStep({ status: { next, change }, counts, toReview, checksNewScenes }) {
  const step = (/** @type {string} */ text, /** @type {import("../lib/dom.js").Child} */ control = null) => h("div", "row spread", h("p", {}, h("strong", {}, "Next: "), prose(text)), control);
  if (change) {
    const title = h("h2", "row", link(`/changes/${change.id}`, change.title), badge(change.state), change.active && h("span", "badge accent", "Active"));
    return [title, step(next, link(`/changes/${change.id}`, "Go to the change", "button primary"))];
  }
  if (counts["needs-a-sync"]) return step(next);
  if (toReview) return step("look at what the check found, and approve what you want.", link(`/checks/${toReview}`, "Review", "button primary"));
  const needsBaseline = counts["not-approved"] || counts["config-changed"] || (counts["not-captured"] && checksNewScenes);
  if (needsBaseline) return step("capture the scenes, look at them, and approve them as the baseline.", action("Capture and review", runCheck, { class: "primary" }));
  return step(counts["not-captured"] ? next : "change a page, and run a check.");
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function overview({ query }) {
  const [page, find] = [Number(query.get("page")), query.get("find")];
  /** @type {Overview} */
  const overview = await get("overview", { page, find });
  const { status: { branch, lastCheck }, flags, counts, tiles } = overview;
  const search = h("input", { type: "search", name: "find", value: find, placeholder: "Find a scene", "aria-label": "Find a scene",
    onchange: (event) => go(here({ find: event.target.value, page: null })) });
  return {
    title: "Overview",
    live: true,
    content: [
      heading("Overview", [`Branch ${branch}. `, lastCheck ? ["Last checked ", link(`/checks/${lastCheck.act}`, when(lastCheck.time)), "."] : "Not checked yet."],
        action("Run a check", runCheck)),
      h("section", "card next", nextStep(overview)),
      flags.length > 0 && notice("unsure", h("span", {}, "The last check ran with ", h("code", {}, flags.join(" ")))),
      h("div", "row spread",
        h("div", "row", h("h2", {}, count(tiles.total, "scene")), Object.entries(counts).map(([state, number]) => badge(state, `${number} ${words(state).toLowerCase()}`))),
        search),
      tiles.items.length ? h("ul", "tiles", tiles.items.map(tile)) : empty("No scene has that name", "Scenes are named like `home@phone`."),
      pager(page, tiles),
    ],
  };
}
