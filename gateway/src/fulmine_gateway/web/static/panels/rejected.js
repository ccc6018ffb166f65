// Why a device's messages were rejected.

import { get } from "../api.js";
import { card, fill, h, table } from "../dom.js";
import { count, moment } from "../format.js";
import { watch } from "../live.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

const REASONS = {
  format: "Not a frame",
  version: "Unknown frame version",
  length: "Wrong length",
  tag: "Changed, or sealed with other keys",
  direction: "A kind that only gateways send",
  conflict: "Differs from the stored frame of its number",
  device: "The device was revoked",
};

/** @type {Columns<Api.Rejection>} */
const COLUMNS = [
  ["Reason", ({ reason }) => REASONS[reason]],
  ["Last", ({ last_seen }) => moment(last_seen), "optional"],
  ["Messages", ({ frames }) => count(frames), "number"],
];

/** @param {DevicePage} page */
export function mount({ base, signal, summary }) {
  const content = h("div");

  async function draw() {
    /** @type {Api.Rejections | false} */
    const answer = summary().rejected > 0 && (await get(`${base}/rejections`));
    fill(content, table(COLUMNS, answer ? answer.rejections : [], "Nothing was rejected."));
  }

  watch(signal, [base], draw, 2000);
  return card("Rejected", content);
}
