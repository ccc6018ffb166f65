// The page's building blocks. Strings only ever become text nodes, so a device's words cannot
// become markup.

import { count } from "./format.js";

/** An element. Properties named like `onclick` are listeners; the others are attributes. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

/** Replace an element's children, leaving alone what has not changed, so that clicks land. */
export function fill(element, ...children) {
  const fresh = h("div", {}, ...children);
  if (fresh.childNodes.length !== element.childNodes.length) {
    element.replaceChildren(...fresh.childNodes);
    return;
  }
  [...fresh.childNodes].forEach((next, at) => {
    const old = element.childNodes[at];
    if (old.isEqualNode(next)) return;
    const isSameShell = old instanceof Element && old.cloneNode().isEqualNode(next.cloneNode());
    if (isSameShell && old.tagName !== "BUTTON") fill(old, ...next.childNodes);
    else old.replaceWith(next);
  });
}

export const badge = (state) => h("span", { class: "badge", "data-state": state }, state);

export const card = (title, ...children) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), ...children);

/** A number that turns red above zero. */
export const fault = (value) => h("span", { class: value > 0 && "bad" }, count(value));

export const tile = (label, value, isFault = false) =>
  h("div", { class: "tile" }, h("b", { class: isFault && value > 0 && "bad" }, count(value)), label);

/** A table of `rows`. Each column is [title, row => content, optional class]. */
export function table(columns, rows, whenEmpty) {
  if (!rows.length) return h("p", { class: "muted" }, whenEmpty);
  const head = columns.map(([title, , style]) => h("th", { class: style }, title));
  const line = (row) =>
    h("tr", {}, columns.map(([, cell, style]) => h("td", { class: style }, cell(row))));
  return h(
    "div",
    { class: "scroll" },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(line))),
  );
}

export function toast(...children) {
  const toasts = document.getElementById("toasts");
  const note = h("div", {}, ...children);
  if ([...toasts.children].some((other) => other.isEqualNode(note))) return;
  if (toasts.children.length >= 3) toasts.firstChild.remove();
  toasts.append(note);
  setTimeout(() => note.remove(), 8000);
}
