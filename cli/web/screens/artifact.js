// One manifest, on the screen that suits its family.

import { get, media, path } from "../lib/api.js";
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
 * @property {number[] | null} [wholePage] The size of a capture's picture of the whole page, in its own pixels.
 * @property {{handle: string, artifact: Manifest}} [annotation] What has been drawn on it.
 */

/** An annotation opens on its picture. @param {Artifact} annotation @param {AbortSignal} signal @returns {Promise<Screen>} */
async function annotated(annotation, signal) {
  const { source } = await get(path`annotations/${annotation.handle}/view`);
  if (source.handle) return SCREENS[source.family]({ ...(await get(path`artifacts/${source.handle}`)), annotation }, signal);
  const title = `Annotation ${short(annotation.artifact.annotationId)}`;
  return { title, content: [heading(title, evidenceLink("Its picture", source)), card("Marks", h("img", { src: media(annotation.handle, "annotation-overlay"), alt: "The marks alone" }))] };
}

/** @type {Record<string, (artifact: Artifact, signal: AbortSignal) => Promise<Screen>>} */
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
export default async function artifact({ part, signal }) {
  /** @type {Artifact} */
  const found = await get(path`artifacts/${part}`);
  const { content, ...screen } = await SCREENS[found.family](found, signal);
  return { ...screen, content: [h("div", "stack", content), raw(`${words(found.family)}: the manifest`, found.artifact)] };
}
