// Asking before an act is recorded.

import { fill, h } from "./dom.js";
import { clearProblems, markField } from "./problems.js";
import { notice, prose } from "./ui.js";

/**
 * A form in a modal dialog. It stays open, with what was typed, if `submit` fails or gives false.
 * @param {string} title
 * @param {string} verb
 * @param {import("./dom.js").Child} content
 * @param {(values: Record<string, string>, data: FormData) => Promise<unknown>} submit
 */
export function ask(title, verb, content, submit) {
  const [problem, send] = [h("div", { role: "alert" }), h("button", "primary", verb)];
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (send.ariaBusy) return;
    const data = new FormData(form);
    send.ariaBusy = "true";
    try {
      fill(problem);
      clearProblems(form);
      if ((await submit(Object.fromEntries([...data].map(([name, value]) => [name, String(value).trim()])), data)) !== false) dialog.close();
    } catch (error) {
      const faulty = markField(form, error);
      faulty?.focus();
      if (!faulty) fill(problem, notice("bad", h("span", {}, prose(/** @type {Error} */ (error).message))));
    }
    send.ariaBusy = null;
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  /** @type {HTMLFormElement} */
  const form = h("form", { onsubmit, onkeydown }, h("h2", { id: "question" }, title), content, problem, h("div", "row end", cancel, send));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-labelledby": "question", onclose: () => dialog.remove() }, form);
  document.body.appendChild(dialog).showModal();
  return form;
}
