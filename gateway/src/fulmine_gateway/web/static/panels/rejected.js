// Why a device's messages were rejected.

import { get } from "../api.js";
import { card, fill, h, table } from "../dom.js";
import { count, moment } from "../format.js";
import { follow } from "../live.js";

const REASONS = {
  format: "Not a frame",
  version: "Unknown frame version",
  length: "Wrong length",
  tag: "Changed, or sealed with other keys",
  direction: "A kind that only gateways send",
  conflict: "Differs from the stored frame of its number",
  device: "The device was revoked",
};

const COLUMNS = [
  ["Reason", ({ reason }) => REASONS[reason] ?? reason],
  ["Last", ({ last_seen }) => moment(last_seen), "optional"],
  ["Messages", ({ frames }) => count(frames), "number"],
];

export function mount(page) {
  const content = h("div");
  follow(page, async ({ rejected }) => {
    const { rejections } = rejected ? await get(`${page.base}/rejections`) : { rejections: [] };
    fill(content, table(COLUMNS, rejections, "Nothing was rejected."));
  });
  return card("Rejected", content);
}
