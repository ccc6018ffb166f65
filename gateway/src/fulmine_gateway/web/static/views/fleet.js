// Every device, with its state and counters.

import { badge, card, fault, fill, h, muted, table, tile } from "../dom.js";
import { count, figure, firmware, product, some } from "../format.js";
import { fleet, gateway, watch } from "../live.js";
import { local, pager } from "../pager.js";
import { byName, deviceLink, isOn, presence } from "../presence.js";

/** @import { Columns } from "../dom.js" */
/** @import { Visit } from "../main.js" */

export const path = /^\/$/;
export const tab = ["Fleet", "#/"];

/** @param {Api.Summary} summary */
const named = ({ device, unacknowledged }) => [
  deviceLink(device),
  unacknowledged > 0 && [" ", badge("seizure", some(unacknowledged, "alert"))],
];

/** @param {Api.Summary} summary */
function power(summary) {
  if (summary.status?.power_mw == null) return "";
  const text = `${figure(summary.status.power_mw)} mW`;
  return isOn(summary) ? text : muted(`was ${text}`);
}

/** @type {Columns<Api.Summary>} */
const COLUMNS = [
  ["Device", named],
  ["State", presence],
  ["OS", ({ status }) => product(status?.os), "optional"],
  ["Emulator", ({ status }) => product(status?.emulator), "optional"],
  ["Firmware", ({ status }) => firmware(status), "optional"],
  ["Power", power, "number"],
  ["Stored", ({ stored, deleted }) => count(stored - deleted), "number optional"],
  ["Rejected", ({ rejected }) => fault(rejected), "number optional"],
  ["Missing", ({ missing }) => fault(missing), "number optional"],
];

/** @param {Api.Summary} summary */
const words = ({ device, state, status }) =>
  [device, state, product(status?.os), product(status?.emulator), firmware(status)].join(" ");

function totals() {
  const all = [...fleet.values()];
  /** @param {"stored" | "deleted" | "rejected" | "missing"} field */
  const total = (field) => all.reduce((sum, summary) => sum + BigInt(summary[field]), 0n);
  /** @param {Api.Summary["state"]} state */
  const being = (state) =>
    gateway.state === "connected" ? all.filter((summary) => summary.state === state).length : "?";
  return [
    tile("Devices", all.length),
    tile("Streaming", being("streaming")),
    tile("Offline", being("offline"), true),
    tile("Stored", total("stored") - total("deleted")),
    tile("Rejected", total("rejected"), true),
    tile("Missing", total("missing"), true),
  ];
}

/** @param {Api.Summary[]} devices */
function draw(devices) {
  const hint = fleet.size
    ? "No device matches."
    : "No device yet. Enrol one with: fulmine device add NAME --out FILE";
  return table(COLUMNS, devices, hint, ({ device }) => device);
}

/** @param {Visit} visit */
export function mount({ signal }) {
  const tiles = h("div", { class: "tiles" });
  const filter = { type: "search", class: "push", placeholder: "Filter", "aria-label": "Filter" };
  const search = h("input", { ...filter, oninput: () => list.rewind() });

  function found() {
    const wanted = search.value.trim().toLowerCase();
    const matches = [...fleet.values()].filter((one) => words(one).toLowerCase().includes(wanted));
    // A device with an alert must not be on a later page.
    return byName(matches).sort(
      (a, b) => Math.sign(b.unacknowledged) - Math.sign(a.unacknowledged),
    );
  }

  const list = pager(local(100, found), draw);
  watch(signal, ["devices", "gateway", "beat"], () => {
    fill(tiles, totals());
    return list.refresh();
  });
  return [
    h("div", { class: "row" }, h("h1", {}, "Fleet"), search),
    tiles,
    card("Devices", list.element),
  ];
}
