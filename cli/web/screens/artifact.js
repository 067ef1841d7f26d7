// One manifest, on the screen that suits its family.

import { get, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { card, evidenceLink, heading, raw, short, words } from "../lib/ui.js";
import { design } from "./design.js";
import { comparison, contract, evaluation, workflow } from "./manifests.js";
import { observation } from "./observation.js";

/** @import { Manifest } from "../lib/api.js" */
/** @import { Place, Screen } from "../lib/types.js" */

/**
 * @typedef {object} Artifact
 * @property {string} handle
 * @property {string} family
 * @property {Manifest} artifact
 * @property {{handle: string, artifact: Manifest}} [annotation] What has been drawn on it.
 */

/** An annotation opens on its picture. @param {Artifact} annotation @returns {Promise<Screen>} */
async function annotated(annotation) {
  const { source } = await get(path`annotations/${annotation.handle}/view`);
  if (source.handle) return SCREENS[source.family]({ ...(await get(path`artifacts/${source.handle}`)), annotation });
  const title = `Annotation ${short(annotation.artifact.annotationId)}`;
  return { title, content: [heading(title, evidenceLink("Its picture", source)), card("Marks", h("img", { src: path`/api/media/${annotation.handle}/annotation-overlay`, alt: "The marks alone" }))] };
}

/** @type {Record<string, (artifact: Artifact) => Promise<Screen>>} */
const SCREENS = {
  observation,
  comparison,
  "baseline-contract": contract,
  "change-contract": contract,
  "contract-evaluation": evaluation,
  "external-reference-imported": design,
  "external-reference-approved": design,
  "visual-annotation": annotated,
  "visual-change-workflow": workflow,
};

/** @param {Place} place @returns {Promise<Screen>} */
export default async function artifact({ part }) {
  /** @type {Artifact} */
  const found = await get(path`artifacts/${part}`);
  const { title, content } = await SCREENS[found.family](found);
  return { title, content: [h("div", "stack", content), raw(`${words(found.family)}: the manifest`, found.artifact)] };
}
