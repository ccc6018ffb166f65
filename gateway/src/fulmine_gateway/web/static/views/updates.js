// Uploading an image or a model, and the rollouts so far.

import { apiUrl, post, request } from "../api.js";
import { badge, card, fill, h, table, toast } from "../dom.js";
import { count, moment, versions } from "../format.js";
import { fleet, paced } from "../live.js";
import { pager } from "../pager.js";

export const path = /^\/updates$/;
export const link = ["Updates", "#/updates"];

const DEVICES_SHOWN = 25;
// What needs a look comes first.
const URGENCY = { reverted: 0, refused: 1, waiting: 3, cancelled: 4, installed: 5 };

function rolloutCard(rollout) {
  const { id, target, file_version, size, state, reason, created, devices } = rollout;
  const stop = () => post(`rollouts/${id}/stop`).catch((error) => toast(error.message));
  const columns = [
    ["Device", ({ device }) => h("a", { href: `#/devices/${device}` }, device)],
    ["Runs", ({ device }) => versions(fleet.get(device)?.status), "optional"],
    ["State", (entry) => [badge(entry.state), " ", h("span", { class: "muted" }, entry.reason)]],
    [
      "Progress",
      (entry) => h("progress", { max: size, value: entry.state === "installed" ? size : entry.offset }),
    ],
  ];
  const shown = devices
    .toSorted((a, b) => (URGENCY[a.state] ?? 2) - (URGENCY[b.state] ?? 2))
    .slice(0, DEVICES_SHOWN);
  const installed = devices.filter((entry) => entry.state === "installed").length;
  const facts = `${installed} of ${devices.length} installed · ${count(size)} bytes · ${moment(created)}`;
  return card(
    `Rollout ${id}: ${target} ${file_version}`,
    h(
      "div",
      { class: "row" },
      badge(state),
      h("span", { class: "bad" }, reason),
      h("span", { class: "muted" }, facts),
      state === "running" && h("button", { class: "bad push", value: id, onclick: stop }, "Stop"),
    ),
    table(columns, shown, ""),
  );
}

function uploadForm(onStarted) {
  const file = h("input", { type: "file", required: "" });
  const devices = h("input", { required: "", placeholder: "node-1, ward-*" });
  const first = h("input", { type: "number", required: "", min: 1, max: 1000, value: 1 });
  const send = h("button", {}, "Start rollout");
  const problem = h("p", { class: "bad", role: "alert" });

  async function onsubmit(event) {
    event.preventDefault();
    fill(problem);
    send.disabled = true;
    const url = apiUrl("rollouts", { devices: devices.value, first: first.value });
    await request(url, { method: "POST", body: file.files[0] }).then(onStarted, (error) =>
      fill(problem, `Refused: ${error.message}`),
    );
    send.disabled = false;
  }

  const field = (text, input) => h("label", { class: "field" }, text, input);
  const fields = [
    field("Signed image or model", file),
    field("Devices", devices),
    field("Try first on", first),
  ];
  return card("New update", h("form", { class: "row fields", onsubmit }, fields, send), problem);
}

export function mount(_parts, _query, signal) {
  const list = pager("rollouts", { limit: 5 }, ({ rollouts }) =>
    h("div", { class: "stack" }, rollouts.map(rolloutCard)),
  );
  const refresh = paced(list.refresh, 200, signal);
  const watching = setInterval(() => document.hidden || refresh(), 1000);
  signal.addEventListener("abort", () => clearInterval(watching));
  refresh();
  return [h("h1", {}, "Updates"), uploadForm(refresh), list.element];
}
