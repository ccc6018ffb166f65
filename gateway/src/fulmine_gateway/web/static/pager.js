// The one pager: a page of a list, with buttons to the pages around it.

import { attempt } from "./action.js";
import { get } from "./api.js";
import { fill, h, note } from "./dom.js";

/** @import { Query } from "./api.js" */
/** @import { Child } from "./dom.js" */

/**
 * @template T
 * @typedef {object} List
 * @property {(cursor: string | null) => Promise<{items: T[], next: string | null}>} load
 * @property {[string, string]} labels
 * @property {(item: T) => string} [cursorAt] of the page that begins with an item
 */

/**
 * One of the API's lists, which have the newest first.
 * @template {{next: string | null}} Page @template T
 * @param {string} path @param {Query} query @param {(page: Page) => T[] | Promise<T[]>} pick
 * @returns {List<T>}
 */
export const remote = (path, query, pick) => ({
  labels: ["Newer", "Older"],
  async load(cursor) {
    const page = await get(path, { ...query, cursor });
    return { items: await pick(page), next: page.next };
  },
});

/**
 * A list that the page has in full.
 * @template T
 * @param {number} size @param {() => T[]} all
 * @returns {List<T>}
 */
export const local = (size, all) => ({
  labels: ["Previous", "Next"],
  async load(cursor) {
    const [items, end] = [all(), Number(cursor) + size];
    return { items: items.slice(end - size, end), next: end < items.length ? String(end) : null };
  },
});

/**
 * With `key`, new items do not push others away from under a pointer, a finger or the focus.
 * They then wait behind a button.
 * @template T
 * @param {List<T>} list @param {(items: T[]) => Child} render
 * @param {(item: T) => string | number} [key]
 */
export function pager({ load, labels, cursorAt }, render, key) {
  /** @type {(string | null)[]} The way to the page that is wanted. */
  let trail = [null];
  /** @type {{items: T[], next: string | null, trail: typeof trail}} */
  let shown = { items: [], next: null, trail };
  let [asked, drawn] = [0, 0];
  const content = h("div", {}, note("Loading."));
  const buttons = h("div", { class: "turn" });
  const element = h("div", { class: "pager" }, buttons, content);

  // Whoever has opened an item comes back to the list.
  const isAimedAt = () =>
    matchMedia("(hover: none)").matches ||
    element.matches(":hover, :has(:focus-visible), body:has(dialog[open]) *");

  /** @param {string} label @param {typeof trail | false} to */
  function button(label, to) {
    const turn = async () => {
      trail = to || trail;
      await redraw().finally(() => {
        if (trail === to) trail = shown.trail;
      });
    };
    const onclick = () => to && attempt(turn);
    const properties = { type: "button", "data-key": label, "aria-disabled": !to && "true" };
    return h("button", { ...properties, onclick }, label);
  }

  /**
   * What to show in place of a page that would push the items away from the user's aim, if any.
   * @param {T[]} items of that page
   */
  async function heldAgainst([first]) {
    const [oldFirst] = shown.items;
    if (!key || !first || !oldFirst) return null;
    const wouldShift = !shown.items.map(key).includes(key(first));
    if (!wouldShift || !isAimedAt()) return null;
    // Items that can change or go are read again where they are held.
    const held = cursorAt ? await load(cursorAt(oldFirst)) : shown;
    const isBehind = held.items.length > 0 && key(held.items[0]) !== key(first);
    return isBehind ? held : null;
  }

  /** @param {boolean} mayHold */
  async function update(mayHold) {
    const [wanted, number] = [trail, ++asked];
    const isOvertaken = () => wanted !== trail || number < drawn;
    const page = await load(wanted.at(-1) ?? null);
    if (isOvertaken()) return;
    if (!page.items.length && !page.next && wanted.length > 1) {
      trail = wanted.slice(0, -1); // the list has shrunk
      return update(false);
    }
    const held = mayHold && wanted === shown.trail && (await heldAgainst(page.items));
    if (isOvertaken()) return;
    shown = { ...(held || page), trail: wanted };
    if (!held) drawn = number;
    fill(content, render(shown.items));
    const back = wanted.length > 1 && wanted.slice(0, -1);
    const on = shown.next !== null && [...wanted, shown.next];
    const turns = (back || on || held) && [button(labels[0], back), button(labels[1], on)];
    fill(buttons, held && button("Show new", [...wanted]), turns);
  }

  /** Load the page again, also if that moves its items. */
  const redraw = () => update(false);

  return {
    element,
    refresh: () => update(true),
    redraw,
    rewind() {
      trail = [null];
      return redraw();
    },
  };
}
