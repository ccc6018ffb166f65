// Every device, with its state and counters.

import { badge, fault, fill, h, table, tile } from "../dom.js";
import { ago, count, firmware, product } from "../format.js";
import { fleet, live } from "../live.js";

export const path = /^\/$/;
export const link = ["Fleet", "#/"];

const PAGE = 100;

const COLUMNS = [
  ["Device", ({ device }) => h("a", { href: `#/devices/${device}` }, device)],
  ["State", ({ state }) => badge(state)],
  ["OS", ({ status }) => product(status?.os)],
  ["Emulator", ({ status }) => product(status?.emulator)],
  ["Firmware", ({ status }) => firmware(status), "optional"],
  ["Last frame", ({ last_seen }) => ago(last_seen), "optional"],
  ["Stored", ({ stored }) => count(stored), "number optional"],
  ["Rejected", ({ rejected }) => fault(rejected), "number optional"],
  ["Missing", ({ missing }) => fault(missing), "number optional"],
];

const words = ({ device, state, status }) =>
  [device, state, product(status?.os), product(status?.emulator), firmware(status)].join(" ");

export function mount(_parts, _query, signal) {
  let shown = PAGE;
  const tiles = h("div", { class: "tiles" });
  const list = h("div");
  const search = h("input", { type: "search", class: "push", placeholder: "Filter", "aria-label": "Filter", oninput: draw });
  const more = h("button", { onclick: showMore }, "Show more");

  function showMore() {
    shown += PAGE;
    draw();
  }

  function draw() {
    const all = [...fleet.values()];
    const total = (field) => all.reduce((sum, summary) => sum + BigInt(summary[field]), 0n);
    fill(
      tiles,
      tile("Devices", all.length),
      tile("Streaming", all.filter(({ state }) => state === "streaming").length),
      tile("Offline", all.filter(({ state }) => state === "offline").length, true),
      tile("Stored", total("stored")),
      tile("Rejected", total("rejected"), true),
      tile("Missing", total("missing"), true),
    );
    const found = all
      .filter((summary) => words(summary).toLowerCase().includes(search.value.trim().toLowerCase()))
      .sort((a, b) => a.device.localeCompare(b.device, "en", { numeric: true }));
    const hint = all.length
      ? "No device matches."
      : "No device yet. Enrol one with: fulmine device add NAME --out FILE";
    fill(list, table(COLUMNS, found.slice(0, shown), hint));
    more.hidden = found.length <= shown;
  }

  live.addEventListener("devices", draw, { signal });
  const ageing = setInterval(draw, 30_000);
  signal.addEventListener("abort", () => clearInterval(ageing));
  draw();
  return [
    h("div", { class: "row" }, h("h1", {}, "Fleet"), search),
    tiles,
    h("section", { class: "card", "aria-label": "Devices" }, list, more),
  ];
}
