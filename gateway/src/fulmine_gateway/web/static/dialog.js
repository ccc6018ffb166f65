// What opens over the page: a question, or a closer look.

import { field, h } from "./dom.js";

/** @import { Children } from "./dom.js" */

/** @param {string} title @param {Children} children */
function open(title, ...children) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), children);
  const closed = new AbortController();
  addEventListener("popstate", () => dialog.close(), { signal: closed.signal });
  dialog.addEventListener("close", () => {
    dialog.remove();
    closed.abort();
  });
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, closed: closed.signal };
}

/** The second half of a double click may fall on what the first has opened. */
const onceOnly = (/** @type {MouseEvent} */ event) => event.detail < 2;

/**
 * Whether the operator agrees to `verb`. For what does harm, they must first type `word`.
 * @param {string} question @param {Children} details
 * @param {{verb: string, word?: string}} answer
 * @returns {Promise<boolean>}
 */
export function ask(question, details, { verb, word }) {
  const proof = h("input", { required: "", pattern: word?.replaceAll("-", "\\-") });
  const cancel = (/** @type {MouseEvent} */ event) => onceOnly(event) && dialog.close();
  const form = h(
    "form",
    { method: "dialog", class: "stack" },
    word && field(`Type ${word} to go on`, proof),
    h(
      "div",
      { class: "row" },
      h("button", { type: "button", autofocus: !word && "", onclick: cancel }, "Cancel"),
      h("button", { class: "bad", value: "yes", onclick: onceOnly }, verb),
    ),
  );
  const { dialog, closed } = open(question, details, form);
  return new Promise((resolve) => {
    closed.addEventListener("abort", () => resolve(dialog.returnValue === "yes"));
  });
}

/**
 * Show something until Close, Escape or the browser's Back.
 * @param {string} title @param {Children} children
 */
export function present(title, ...children) {
  const close = (/** @type {MouseEvent} */ event) => onceOnly(event) && shown.dialog.close();
  const shown = open(title, children, h("button", { autofocus: "", onclick: close }, "Close"));
  history.pushState("dialog", "");
  shown.closed.addEventListener("abort", () => history.state === "dialog" && history.back());
  return shown;
}
