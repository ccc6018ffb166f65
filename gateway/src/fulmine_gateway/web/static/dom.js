// The page's building blocks. Strings only ever become text nodes, so a device's words cannot
// become markup.

import { count } from "./format.js";

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Array<Child>} Children */
/** @typedef {Record<string, unknown>} Properties */

/** @param {Children} children @returns {Node[]} */
const nodes = (children) =>
  children.flatMap((child) => {
    if (child == null || child === false) return [];
    if (Array.isArray(child)) return nodes(child);
    return child instanceof Node ? child : new Text(String(child));
  });

/**
 * @template {Element} E
 * @param {E} element @param {Properties} properties @param {Children} children
 */
function build(element, properties, children) {
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * An element. Properties named like `onclick` are handlers; the others are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Properties} [properties] @param {Children} children
 */
export const h = (tag, properties = {}, ...children) =>
  build(document.createElement(tag), properties, children);

/** @param {string} tag @param {Properties} properties @param {Children} children */
export const svg = (tag, properties, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), properties, children);

/** @param {Node} node */
const identity = (node) =>
  `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/**
 * Give an element these children. Those that it has are changed in place, so that the focus stays
 * and a click lands. One with a `data-key` only ever stands for that key.
 * @param {Element} parent @param {Children} children
 */
export function fill(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const wanted = nodes(children).map((next) => {
    const old = spare.get(identity(next))?.shift();
    if (old && old !== next) mend(old, next);
    return old ?? next;
  });
  for (const old of [...spare.values()].flat()) old.remove();
  wanted.forEach((node, at) => {
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
  });
}

/** @param {Node} old @param {Node} next */
function mend(old, next) {
  if (!(old instanceof Element && next instanceof Element)) {
    if (old.nodeValue !== next.nodeValue) old.nodeValue = next.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // A control is disabled by its action, for as long as that runs.
    if (name !== "disabled" && !next.hasAttribute(name)) old.removeAttribute(name);
  }
  const hasFailed = old instanceof HTMLImageElement && old.complete && !old.naturalWidth;
  for (const { name, value } of next.attributes) {
    if (hasFailed || old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of ["onclick", "checked"]) {
    if (name in next) Reflect.set(old, name, Reflect.get(next, name));
  }
  fill(old, [...next.childNodes]);
}

/** @param {string} id of an element in index.html */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Children} children */
export const muted = (...children) => h("span", { class: "muted" }, children);

/** @param {Children} children */
export const note = (...children) => h("p", { class: "muted" }, children);

/** @param {string} state @param {string} [text] */
export const badge = (state, text = state) =>
  h("span", { class: "badge", "data-state": state }, text);

/** @param {string} title @param {Children} children */
export const card = (title, ...children) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), children);

/**
 * A card across the page, which is hidden until it has something to show.
 * @param {string} title @param {Children} children
 */
export const latentCard = (title, ...children) =>
  build(card(title, children), { class: "card wide", hidden: "" }, []);

/** @param {string} text @param {HTMLElement} input */
export const field = (text, input) => h("label", { class: "field" }, text, input);

/** A number that turns red above zero. @param {number} value */
export const fault = (value) => h("span", { class: value > 0 && "bad" }, count(value));

/** @param {string} label @param {number | bigint | string} value */
export const tile = (label, value, isFault = false) =>
  h(
    "div",
    { class: "tile" },
    h(
      "b",
      { class: isFault && Number(value) > 0 && "bad" },
      typeof value === "string" ? value : count(value),
    ),
    label,
  );

/**
 * @template T
 * @typedef {[title: string, cell: (row: T) => Child, style?: string][]} Columns
 */

/**
 * @template T
 * @param {Columns<T>} columns @param {T[]} rows @param {string} whenEmpty
 * @param {(row: T) => string | number} [key]
 */
export function table(columns, rows, whenEmpty, key) {
  if (!rows.length) return note(whenEmpty);
  const head = columns.map(([title, , style]) => h("th", { class: style }, title));
  const lines = rows.map((row) => {
    const cells = columns.map(([, cell, style]) => h("td", { class: style }, cell(row)));
    return h("tr", { "data-key": key?.(row) }, cells);
  });
  const parts = [h("thead", {}, h("tr", {}, head)), h("tbody", {}, lines)];
  return h("div", { class: "scroll" }, h("table", {}, parts));
}
