// One device. Each panel is a module whose `mount(page)` gives a card, where
// `page` is { name, base (its API path), query, signal (aborted when the visitor leaves) }.

import { badge, card, fill, h, tile } from "../dom.js";
import { firmware, product } from "../format.js";
import { fleet, follow } from "../live.js";
import * as eeg from "../panels/eeg.js";
import * as faces from "../panels/faces.js";
import * as keys from "../panels/keys.js";
import * as labels from "../panels/labels.js";
import * as opaque from "../panels/opaque.js";
import * as rejected from "../panels/rejected.js";
import * as streams from "../panels/streams.js";
import { alertList } from "./alerts.js";

export const path = /^\/devices\/([a-z0-9-]+)$/;

const alerts = { mount: ({ name, signal }) => card("Alerts", alertList({ device: name, limit: 5 }, signal)) };

const PANELS = [eeg, faces, labels, alerts, streams, rejected, opaque, keys];

export function mount([name], query, signal) {
  if (!fleet.has(name)) return [h("p", {}, `No device named ${name} is enrolled.`)];
  const page = { name, base: `devices/${name}`, query, signal };
  const title = h("div", { class: "row" });
  const tiles = h("div", { class: "tiles" });

  function draw({ state, status, ...counters }) {
    const facts = [product(status?.os), product(status?.emulator), firmware(status)];
    const description = h("span", { class: "muted" }, facts.filter(Boolean).join(" · "));
    fill(title, h("h1", {}, name), badge(state), description);
    fill(
      tiles,
      tile("Stored", counters.stored),
      tile("Duplicates", counters.duplicates),
      tile("Rejected", counters.rejected, true),
      tile("Missing", counters.missing, true),
      tile("Unusable", counters.unusable, true),
      tile("Lost on node", status?.lost ?? 0, true),
    );
  }

  follow(page, draw, 200);
  return [title, tiles, h("div", { class: "panels" }, PANELS.map((panel) => panel.mount(page)))];
}
