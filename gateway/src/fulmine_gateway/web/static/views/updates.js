// Uploading an image or a model, and the rollouts so far.

import { actionButton, actionForm } from "../action.js";
import { explain, Failure, send } from "../api.js";
import { deviceChooser } from "../chooser.js";
import { ask } from "../dialog.js";
import { badge, card, field, fill, h, muted, note, table } from "../dom.js";
import { count, firmware, moment, some } from "../format.js";
import { fleet, watch } from "../live.js";
import { local, pager, remote } from "../pager.js";
import { deviceLink, isOn, presence } from "../presence.js";

/** @import { Columns } from "../dom.js" */
/** @import { Visit } from "../main.js" */

export const path = /^\/updates$/;
export const tab = ["Updates", "#/updates"];

// What needs a look comes first. The states that are not listed are under way.
const URGENCY = ["reverted", "refused", "under way", "waiting", "cancelled", "installed"];

/** @param {Api.Progress} entry */
const rank = ({ state }) => URGENCY.indexOf(URGENCY.includes(state) ? state : "under way");

/** @param {Api.Progress} entry */
function progress({ device, state, explanation }) {
  const summary = fleet.get(device);
  const isAwaited = state === "offered" || state === "receiving";
  const text = explanation || (state === "reverted" && "it tried the file, and went back");
  const why = isAwaited && summary && !isOn(summary) ? presence(summary) : muted(text);
  return [badge(state), " ", why];
}

/** @param {number} id */
async function stop(id) {
  const effect = note("Downloads are cancelled. A node that has the whole file goes on to try it.");
  if (!(await ask(`Stop rollout ${id}?`, [effect], { verb: "Stop" }))) return;
  await send("POST", `rollouts/${id}/stop`);
  return `Stopped rollout ${id}.`;
}

/** A card that keeps its page of devices while `update` brings news. @param {Api.Rollout} first */
function rolloutCard(first) {
  const { id, target, file_version, size, created } = first;
  let { devices } = first;
  /** @type {Columns<Api.Progress>} */
  const columns = [
    ["Device", ({ device }) => deviceLink(device)],
    ["Runs", ({ device }) => firmware(fleet.get(device)?.status), "optional"],
    ["State", progress],
    [
      "Progress",
      ({ state, offset }) =>
        h("progress", { max: size, value: state === "installed" ? size : offset }),
    ],
  ];
  const list = pager(
    local(25, () => devices.toSorted((a, b) => rank(a) - rank(b))),
    (entries) => table(columns, entries, "", ({ device }) => device),
  );
  const head = h("div", { class: "stack" });
  const element = card(`Rollout ${id}: ${target} ${file_version}`, head, list.element);
  element.dataset.key = String(id);

  /** @param {Api.Rollout} rollout */
  function update({ state, reason, devices: latest }) {
    devices = latest;
    const installed = devices.filter((entry) => entry.state === "installed").length;
    const facts = [`${installed} of ${devices.length} installed`, `${count(size)} bytes`];
    const isRunning = state === "running";
    const way = isRunning ? " To go on without it, stop and start again with the others." : "";
    fill(
      head,
      h(
        "div",
        { class: "row" },
        badge(state),
        muted([...facts, moment(created)].join(" · ")),
        isRunning && actionButton("Stop", () => stop(id), { class: "bad push" }),
      ),
      reason && h("p", { class: isRunning ? "warn" : "bad" }, explain(reason), way),
    );
    list.refresh();
    return element;
  }
  return update;
}

/** @param {AbortSignal} signal @param {() => Promise<void>} onStarted */
function uploadForm(signal, onStarted) {
  const file = h("input", { type: "file", required: "" });
  const first = h("input", { type: "number", required: "", min: 1, max: 1000, value: 1 });
  const chooser = deviceChooser(signal);

  async function start() {
    const query = { devices: chooser.pattern(), first: first.value };
    if (!query.devices) throw new Failure("Choose at least one device");
    /** @type {Api.Rollout} */
    const { id, devices } = await send("POST", "rollouts", { query, body: file.files?.[0] });
    file.value = "";
    chooser.clear();
    await onStarted().catch(() => {}); // the list tells of its own failures
    return `Started rollout ${id} to ${some(devices.length, "device")}.`;
  }

  const fields = [field("Signed image or model", file), field("Try first on", first)];
  return card("New update", actionForm("Start rollout", start, chooser.element, fields));
}

/** @param {Visit} visit */
export function mount({ signal }) {
  /** @type {Map<number, ReturnType<typeof rolloutCard>>} */
  const cards = new Map();

  /** @param {Api.Rollout} rollout */
  function cardOf(rollout) {
    const update = cards.get(rollout.id) ?? rolloutCard(rollout);
    cards.set(rollout.id, update);
    return update(rollout);
  }

  const list = pager(
    remote("rollouts", { limit: 5 }, (/** @type {Api.RolloutPage} */ page) => page.rollouts),
    (rollouts) => rollouts.map(cardOf),
  );
  watch(signal, ["beat"], list.refresh);
  return [h("h1", {}, "Updates"), uploadForm(signal, list.rewind), list.element];
}
