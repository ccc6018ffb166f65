// One device. Each panel is a module whose `mount(page)` gives a card.

import { alertList } from "../alerts.js";
import { card, fill, h, muted, note, tile } from "../dom.js";
import { firmware, product } from "../format.js";
import { fleet, on, watch } from "../live.js";
import * as commands from "../panels/commands.js";
import * as eeg from "../panels/eeg.js";
import * as faces from "../panels/faces.js";
import * as keys from "../panels/keys.js";
import * as labels from "../panels/labels.js";
import * as opaque from "../panels/opaque.js";
import * as power from "../panels/power.js";
import * as rejected from "../panels/rejected.js";
import * as streams from "../panels/streams.js";
import { presence } from "../presence.js";

/** @import { Visit } from "../main.js" */

/**
 * `base` is the device's path in the API, and also its topic.
 * @typedef {Visit & {base: `devices/${string}`, summary: () => Api.Summary}} DevicePage
 */

export const path = /^\/devices\/([a-z0-9-]+)$/;

const alerts = {
  /** @param {DevicePage} page */
  mount: ({ name, signal }) => card("Alerts", alertList({ device: name, limit: 5 }, signal)),
};

const PANELS = [eeg, faces, labels, power, alerts, streams, commands, rejected, opaque, keys];

/** @param {Visit} visit @returns {Node[]} */
export function mount(visit) {
  const { name, signal } = visit;
  const first = fleet.get(name);
  if (!first) {
    const absent = note(`No device named ${name} is enrolled.`);
    const appear = () => absent.isConnected && absent.replaceWith(...mount(visit));
    on(`devices/${name}`, appear, signal);
    return [absent];
  }
  /** @type {DevicePage} */
  const page = { ...visit, base: `devices/${name}`, summary: () => fleet.get(name) ?? first };
  const title = h("div", { class: "row" });
  const tiles = h("div", { class: "tiles" });

  watch(signal, [page.base, "gateway", "beat"], () => {
    const { status, ...counters } = page.summary();
    const facts = [product(status?.os), product(status?.emulator), firmware(status)];
    fill(
      title,
      h("h1", {}, name),
      h("span", {}, presence(page.summary())),
      muted(facts.filter(Boolean).join(" · ")),
    );
    fill(
      tiles,
      tile("Stored", counters.stored - counters.deleted),
      counters.deleted > 0 && tile("Deleted", counters.deleted),
      tile("Duplicates", counters.duplicates),
      tile("Rejected", counters.rejected, true),
      tile("Missing", counters.missing, true),
      tile("Malformed", counters.unusable, true),
      tile("Lost on node", status?.lost ?? 0, true),
    );
  });
  const panels = PANELS.map((panel) => panel.mount(page));
  return [title, tiles, h("div", { class: "panels" }, panels)];
}
