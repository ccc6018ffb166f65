// The one way to run what the operator asks for: once at a time, and with its outcome shown.

import { call, explain, Failure, source } from "./api.js";
import { h, part } from "./dom.js";

/** @import { Query } from "./api.js" */
/** @import { Children, Properties } from "./dom.js" */

/**
 * Gives a sentence about what was done, or nothing if there is nothing to tell.
 * @typedef {() => Promise<string | void>} Work
 */

const SUCCESS_MS = 8000;

export const clearOutcome = () => part("outcome").replaceChildren();

/** A failure stays until it is dismissed. @param {string} text @param {boolean} hasFailed */
function tell(text, hasFailed) {
  const shown = h(
    "div",
    { class: hasFailed ? "failure" : "success" },
    h("p", { role: hasFailed ? "alert" : "status" }, text),
    h("button", { class: "plain", "aria-label": "Dismiss", onclick: () => shown.remove() }, "✕"),
  );
  part("outcome").replaceChildren(shown);
  if (!hasFailed) setTimeout(() => shown.remove(), SUCCESS_MS);
}

/** @param {Work} work */
export async function attempt(work) {
  clearOutcome();
  try {
    const done = await work();
    if (done) tell(done, false);
  } catch (error) {
    if (!(error instanceof Failure)) reportError(error);
    tell(explain(error), true);
  }
}

/** @param {HTMLButtonElement | HTMLFieldSetElement} control @param {Work} work */
async function act(control, work) {
  const focused = document.activeElement;
  control.disabled = true;
  await attempt(work);
  control.disabled = false;
  const isAdrift = document.activeElement === document.body;
  if (isAdrift && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/** @param {string} label @param {Work} work @param {Properties} [properties] */
export function actionButton(label, work, properties) {
  // Quick work is over before the second half of a double click.
  const onclick = (/** @type {MouseEvent} */ { detail, currentTarget }) => {
    if (detail < 2 && currentTarget instanceof HTMLButtonElement) act(currentTarget, work);
  };
  return h("button", { type: "button", "data-key": label, ...properties, onclick }, label);
}

/**
 * A form that cannot be edited while its work runs.
 * @param {string} label @param {Work} work @param {Children} fields
 */
export function actionForm(label, work, ...fields) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2;
  const submit = h("button", { class: "main", onclick }, label);
  const fieldset = h("fieldset", { class: "row fields" }, fields, submit);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    act(fieldset, work);
  };
  return h("form", { onsubmit }, fieldset);
}

/**
 * Have the browser save a file. It would show a refusal as a broken download, so this asks first.
 * @param {string} path @param {Query} [query]
 */
export async function download(path, query) {
  await call("GET", path, { query }, async ({ body }) => body?.cancel());
  h("a", { href: source(path, query), download: "" }).click();
}
