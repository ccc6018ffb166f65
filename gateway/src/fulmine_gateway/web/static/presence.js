// Whether a device is heard from.

import { badge, h, muted } from "./dom.js";
import { duration, moment } from "./format.js";
import { gateway } from "./live.js";

/** @param {string} name */
export const deviceLink = (name) => h("a", { href: `#/devices/${name}` }, name);

/** Without the gateway, nobody knows. @param {Api.Summary} summary */
export const stateOf = ({ state }) => (gateway.state === "connected" ? state : "unknown");

/** @param {Api.Summary} summary */
export const isOn = ({ state }) => state === "streaming" || state === "idle";

/** Its state, and since when it has been silent. @param {Api.Summary} summary */
export function presence(summary) {
  const [state, { last_seen }] = [stateOf(summary), summary];
  if (!last_seen || state === "streaming" || state === "unknown") return badge(state);
  const seconds = Math.max(Date.now() + gateway.aheadMs - Date.parse(last_seen), 0) / 1000;
  return [badge(state), " ", muted(`silent since ${moment(last_seen)} (${duration(seconds)})`)];
}

/** @param {Iterable<Api.Summary>} devices */
export const byName = (devices) => [...devices].sort((a, b) => NAMES.compare(a.device, b.device));

const NAMES = new Intl.Collator("en", { numeric: true });
