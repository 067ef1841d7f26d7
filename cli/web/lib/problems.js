// Showing a refusal at the field that it is about.

import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { prose } from "./ui.js";

/** @param {Element} form */
export function clearProblems(form) {
  form.querySelectorAll(".problem").forEach((problem) => problem.remove());
  form.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
}

/** @param {string} text */
export const problem = (text) => h("small", { class: "problem bad", role: "alert" }, prose(text.replace(/^./, (first) => first.toUpperCase())));

/**
 * Marks the field that a refusal is about, if the form has it. A clause's refusal begins with the flag of its purpose.
 * @param {Element} form
 * @param {unknown} error
 * @returns {HTMLElement | null}
 */
export function markField(form, error) {
  if (!(error instanceof Refusal)) return null;
  const [, purpose, aboutClause] = error.message.match(/^--(\w+) (.*)$/s) ?? [];
  /** @type {HTMLElement | null} */
  const control = form.querySelector(`.field [name="${CSS.escape(purpose ?? error.field ?? "")}"]`);
  control?.setAttribute("aria-invalid", "true");
  control?.closest("details")?.setAttribute("open", "");
  control?.after(problem(aboutClause ?? error.problem ?? error.message));
  return control;
}
