// Choosing some of the fleet's devices.

import { badge, fill, h, note } from "./dom.js";
import { count } from "./format.js";
import { fleet, watch } from "./live.js";
import { local, pager } from "./pager.js";
import { byName, isOn, stateOf } from "./presence.js";

// More names than this may not fit in an address.
const MOST_NAMED = 200;

/** @param {AbortSignal} signal */
export function deviceChooser(signal) {
  /** @type {Set<string>} In the order in which they were chosen. */
  const chosen = new Set();
  const filter = { type: "search", placeholder: "Filter", "aria-label": "Filter devices" };
  const search = h("input", {
    ...filter,
    oninput: () => list.rewind(),
    // Enter would send the form that this is in.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key !== "Enter",
  });
  const tally = h("span", { class: "muted" });
  const wanted = () => search.value.trim().toLowerCase();
  const found = () =>
    byName(fleet.values()).filter(
      ({ device, state }) =>
        device.includes(wanted()) && state !== "revoked" && state !== "damaged",
    );

  /** @param {Api.Summary} summary */
  function option(summary) {
    const { device } = summary;
    const onclick = () => {
      if (!chosen.delete(device)) chosen.add(device);
      list.refresh();
    };
    const box = h("input", { type: "checkbox", checked: chosen.has(device) && "", onclick });
    return h("label", { "data-key": device }, box, device, " ", badge(stateOf(summary)));
  }

  const list = pager(local(24, found), (devices) => {
    const [first] = chosen;
    fill(tally, first ? `${count(chosen.size)} chosen, ${first} first` : "None chosen");
    return devices.length
      ? h("div", { class: "options" }, devices.map(option))
      : note("No device.");
  });

  function chooseAll() {
    const onFirst = found().sort((a, b) => Number(isOn(b)) - Number(isOn(a)));
    for (const { device } of onFirst) chosen.add(device);
    list.refresh();
  }

  function clear() {
    chosen.clear();
    list.refresh();
  }

  watch(signal, ["devices", "gateway"], list.refresh, 1000);
  const all = h("button", { type: "button", onclick: chooseAll }, "Choose all");
  const none = h("button", { type: "button", onclick: clear }, "None");
  const head = h("div", { class: "row" }, search, all, none, tally);
  return {
    element: h("fieldset", { class: "chooser" }, h("legend", {}, "Devices"), head, list.element),
    clear,
    /** Names or a wildcard, as the API takes them. */
    pattern() {
      const matches = found();
      const isAll = matches.length === chosen.size && matches.every((m) => chosen.has(m.device));
      return isAll && chosen.size > MOST_NAMED ? `*${wanted()}*` : [...chosen].join(",");
    },
  };
}
