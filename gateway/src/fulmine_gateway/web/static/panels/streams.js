// A device's streams, with the frames that each is missing.

import { actionButton, download } from "../action.js";
import { get } from "../api.js";
import { card, fault, h, note, table } from "../dom.js";
import { count, moment, short } from "../format.js";
import { watch } from "../live.js";
import { pager, remote } from "../pager.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

const GAPS_SHOWN = 5;

/** @param {DevicePage} page */
export function mount({ name, base, signal }) {
  /** @param {Api.StreamEntry} entry */
  async function withGaps(entry) {
    if (!(entry.missing > 0)) return { ...entry, gaps: "" };
    /** @type {Api.GapPage} */
    const { gaps, next } = await get(`${base}/streams/${entry.stream}/gaps`, { limit: GAPS_SHOWN });
    const ranges = gaps.map(({ first, last }) => (first === last ? first : `${first}–${last}`));
    return { ...entry, gaps: `no. ${[...ranges, ...(next ? ["…"] : [])].join(", ")}` };
  }

  /** @param {Api.StreamEntry} entry */
  function title({ stream, has_eeg }) {
    const text = h("code", { title: stream }, short(stream));
    return has_eeg ? h("a", { href: `#/devices/${name}?stream=${stream}` }, text) : text;
  }

  /** @param {Api.StreamEntry} entry */
  const file = ({ stream, has_eeg }) =>
    has_eeg && actionButton("EDF", () => download(`${base}/streams/${stream}/eeg.edf`));

  /** @type {Columns<Api.StreamEntry & {gaps: string}>} */
  const columns = [
    ["Stream", (entry) => [title(entry), note(moment(entry.started))]],
    ["Stored", ({ stored, deleted }) => count(stored - deleted), "number"],
    ["Missing", ({ missing, gaps }) => [fault(missing), gaps && note(gaps)], "number"],
    ["", file, "number"],
  ];
  const list = pager(
    remote(`${base}/streams`, { limit: 5 }, (/** @type {Api.StreamPage} */ { streams }) =>
      Promise.all(streams.map(withGaps)),
    ),
    (streams) => table(columns, streams, "Nothing has arrived yet.", ({ stream }) => stream),
  );
  watch(signal, [base], list.refresh, 2000);
  return card("Streams", list.element);
}
