// One trial of the second part: an honest change, and perhaps a side effect beside it.

import { box, find, finishTransitions } from "./page.js";
import { makeEdit, markTargets } from "./requests.js";
import { cause } from "./side-effects.js";

/**
 * @typedef {object} Plan
 * @property {string[]} targets
 * @property {import("./requests.js").Request} [request] none, for the baseline
 * @property {import("./side-effects.js").SideEffect} [effect]
 * @property {string} [locate] a selector that the product named
 */

/** @param {Plan} plan */
export async function apply({ targets, request, effect, locate }) {
  markTargets(targets);
  if (!request) return null;
  const target = find(request.target);
  const element = effect ? find(effect.element) : target;
  const before = box(element);
  makeEdit(target, request.edit);
  if (effect) cause(element, effect);
  finishTransitions();
  const name = [element.localName, ...[...element.classList].slice(0, 3)].join(".");
  const isLocated = locate ? element.matches(locate.replace(/::.*/, "")) : false;
  return { name, before, after: box(element), isLocated };
}
