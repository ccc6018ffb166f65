// A device's streams, with the frames that each is missing.

import { apiUrl, get } from "../api.js";
import { card, h, table } from "../dom.js";
import { count, moment } from "../format.js";
import { follow } from "../live.js";
import { pager } from "../pager.js";

const GAPS_SHOWN = 5;

export function mount(page) {
  const { name, base } = page;
  const gapsOf = new Map();

  const title = ({ stream, has_eeg }) => {
    const text = h("code", { title: stream }, stream.slice(0, 8));
    return has_eeg ? h("a", { href: `#/devices/${name}?stream=${stream}` }, text) : text;
  };
  const missing = ({ stream, missing: frames }) =>
    frames > 0
      ? [h("span", { class: "bad" }, count(frames)), h("div", { class: "muted" }, gapsOf.get(stream))]
      : "0";
  const file = ({ stream, has_eeg }) =>
    has_eeg && h("a", { href: apiUrl(`${base}/streams/${stream}/eeg.edf`) }, "EDF");
  const columns = [
    ["Stream", title],
    ["Began", ({ started }) => moment(started), "optional"],
    ["Stored", ({ stored }) => count(stored), "number"],
    ["Missing", missing, "number"],
    ["", file, "number"],
  ];

  async function loadGaps({ stream }) {
    const { gaps, next } = await get(`${base}/streams/${stream}/gaps`, { limit: GAPS_SHOWN });
    const ranges = gaps.map(({ first, last }) => (first === last ? `${first}` : `${first}–${last}`));
    gapsOf.set(stream, `no. ${[...ranges, ...(next ? ["…"] : [])].join(", ")}`);
  }

  const list = pager(`${base}/streams`, { limit: 5 }, async ({ streams }) => {
    await Promise.all(streams.filter((stream) => stream.missing > 0).map(loadGaps));
    return table(columns, streams, "Nothing has arrived yet.");
  });
  follow(page, list.refresh);
  return card("Streams", list.element);
}
