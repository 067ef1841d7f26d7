import { get, path, picture, post, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, here } from "../lib/navigation.js";
import { action, badge, count, describe, empty, heading, link, pager, prose, when } from "../lib/ui.js";

/** @import { Overview, Place, Screen, Tile } from "../lib/types.js" */

/** @type {Record<string, string>} */
const BASELINES = { approved: "Approved", drifted: "Config changed", unknown: "Needs a sync", unapproved: "Not approved", none: "Not captured" };

/** @param {Tile} scene @param {string} [check] The act of the last check. */
export function tile(scene, check) {
  const [past, drawn] = [path`/scenes/${scene.scene}`, scene.handle && path`/evidence/${scene.handle}`];
  const checked = check && scene.lastCheck && withQuery(`/checks/${check}`, { scene: scene.scene });
  return h("li", "tile",
    h("a", { href: checked || drawn || past },
      scene.image ? h("img", { src: picture(scene.image), alt: "", loading: "lazy", decoding: "async" }) : h("span", "blank soft", "No picture yet"),
      h("span", "row spread", h("strong", {}, scene.scene), checked ? badge(scene.lastCheck ?? "") : badge(scene.baseline, BASELINES[scene.baseline]))),
    h("div", "row soft", drawn && link(drawn, "Annotate"), ["approved", "drifted"].includes(scene.baseline) && link(past, "Baselines"),
      checked && scene.baseline !== "approved" && BASELINES[scene.baseline]));
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function overview({ query }) {
  const [page, find] = [Number(query.get("page")), query.get("find")];
  /** @type {Overview} */
  const { status: { branch, next, change, lastCheck }, counts, tiles, total, pageSize } = await get("overview", { page, find });
  const check = async () => go(`/checks/${(await post("checks")).act}`);
  const search = h("input", { type: "search", name: "find", value: find, placeholder: "Find a scene", "aria-label": "Find a scene",
    onchange: (event) => go(here({ find: event.target.value, page: null })) });
  return {
    title: "Overview",
    live: true,
    content: [
      heading("Overview", [`Branch ${branch}. `, lastCheck ? ["Last checked ", when(lastCheck.time), "."] : "Not checked yet."],
        action("Run a check", check, { class: "primary" })),
      h("section", "card next",
        change && h("h2", "row", link(`/changes/${change.id}`, change.title), badge(change.state), change.active && h("span", "badge accent", "Active")),
        h("p", {}, h("strong", {}, "Next: "), prose(next ?? ""))),
      h("div", "row spread",
        h("div", "row", h("h2", {}, count(total, "scene")), Object.entries(counts).reverse().map(([status, number]) => badge(status, `${number} ${describe(status)[1].toLowerCase()}`))),
        search),
      tiles.length ? h("ul", "tiles", tiles.map((scene) => tile(scene, lastCheck?.act))) : empty("No scene has that name", "Scenes are named like `home@phone`."),
      pager(page, pageSize, total),
    ],
  };
}
