// Frames that the gateway does not interpret, to download.

import { actionButton, download } from "../action.js";
import { card, table } from "../dom.js";
import { count, moment } from "../format.js";
import { watch } from "../live.js";
import { pager, remote } from "../pager.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

/** @param {Api.FrameEntry} frame */
const pathOf = ({ path }) => path;

/** @param {DevicePage} page */
export function mount({ base, signal }) {
  const frames = `${base}/frames`;
  /** @type {Columns<Api.FrameEntry>} */
  const columns = [
    ["Received", ({ received }) => moment(received)],
    ["Number", ({ sequence }) => `${sequence}`, "number"],
    ["Kind", ({ kind }) => kind, "number optional"],
    ["Bytes", ({ length }) => count(length), "number"],
    ["", ({ path }) => actionButton("Download", () => download(`${frames}/${path}`)), "number"],
  ];
  const query = { opaque: true, order: "newest", limit: 5 };
  const list = pager(
    remote(frames, query, (/** @type {Api.FramePage} */ page) => page.frames),
    (entries) => table(columns, entries, "None is stored.", pathOf),
    pathOf,
  );
  watch(signal, [base], list.refresh, 2000);
  return card("Opaque frames", list.element);
}
