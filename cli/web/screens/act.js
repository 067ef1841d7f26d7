import { get, path, picture, viewer, withQuery } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card, facts, heading, link, pager, prose, raw, when, who, words } from "../lib/ui.js";
import { signature } from "./history.js";

/** @import { Act, Page, Place, Screen, Still } from "../lib/types.js" */

/** @param {Still} still */
function tile({ scene, approval, image, actor, time }) {
  return h("li", "tile",
    h("a", { href: withQuery(path`/scenes/${scene}`, { approval }) }, h("img", { src: picture(image), alt: "", loading: "lazy" }), h("span", "row", h("strong", {}, scene))),
    h("div", "soft", "Approved by ", who(actor), ", ", when(time)));
}

/** @param {Act} act @param {number} page */
async function baselinesAfter(act, page) {
  /** @type {Page<Still>} */
  const stills = await get(path`acts/${act.id}/baselines`, { page });
  return [
    h("h2", {}, `The baselines of ${act.branch} just after it`),
    stills.total ? h("ul", "tiles", stills.items.map(tile)) : h("p", "soft", "No scene had been approved yet."),
    pager(page, stills),
  ];
}

/** @param {Place} place @returns {Promise<Screen>} */
export default async function act({ part, query }) {
  /** @type {{act: Act, whole: import("../lib/api.js").Manifest}} */
  const { act, whole } = await get(path`acts/${part}`);
  const code = (/** @type {string | null | undefined} */ text) => text && h("code", {}, text);
  const reviewed = whole.body.step?.review?.attempt;
  return {
    title: `Entry ${act.seq}`,
    content: [
      heading(`Entry ${act.seq}: ${words(act.kind)}`, prose(act.summary),
        act.change && link(`/changes/${act.change}`, "Go to the change", "button"),
        reviewed && link(`/checks/${reviewed}`, "See the attempt", "button primary"),
        act.status && link(`/checks/${act.id}`, "See the pictures", "button primary")),
      card("The act", facts([
        ["Actor", act.actor], ["Signature", h("span", "row", signature(act), code(act.signer))], ["Time", when(act.time)], ["Branch", act.branch],
        ["Commit", whole.git && [code(whole.git.commit), whole.git.dirty && " with uncommitted changes"]], ["CI run", whole.ci], ["Id", code(act.id)], ["Chain hash", code(act.hash)],
      ]), raw("As it is stored", whole)),
      ...(viewer.mode === "project" ? await baselinesAfter(act, Number(query.get("page"))) : []),
    ],
  };
}
