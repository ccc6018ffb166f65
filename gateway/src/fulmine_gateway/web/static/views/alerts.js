// The alerts of the whole fleet.

import { alertList } from "../alerts.js";
import { card, h } from "../dom.js";

/** @import { Visit } from "../main.js" */

export const path = /^\/alerts$/;
export const tab = ["Alerts", "#/alerts"];

/** @param {Visit} visit */
export function mount({ query, signal }) {
  const onlyOpen = query.has("open");
  const other = onlyOpen
    ? h("a", { class: "push", href: "#/alerts" }, "Show all")
    : h("a", { class: "push", href: "#/alerts?open" }, "Show only open ones");
  const list = alertList({ limit: 50, acknowledged: onlyOpen ? false : null }, signal);
  return [
    h("div", { class: "row" }, h("h1", {}, "Alerts"), other),
    card(onlyOpen ? "Not acknowledged" : "All alerts", list),
  ];
}
