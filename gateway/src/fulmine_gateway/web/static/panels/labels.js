// What a device's classifier has seen, newest first.

import { h, latentCard, muted, table } from "../dom.js";
import { count, moment } from "../format.js";
import { watch } from "../live.js";
import { pager, remote } from "../pager.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

/** @param {Api.LabelEntry} entry @param {number} rank */
const nameOf = ({ top, names }, rank) => names[rank] || `Class ${top[rank]}`;

/** @param {number} probability */
const percent = (probability) => `${Math.round(probability * 100)}%`;

/** @param {Api.LabelEntry} entry */
const others = (entry) =>
  entry.probabilities
    .map((probability, rank) => `${nameOf(entry, rank)} ${percent(probability)}`)
    .filter((_, rank) => rank > 0 && entry.probabilities[rank] >= 0.005)
    .join(", ");

/** @type {Columns<Api.LabelEntry>} */
const COLUMNS = [
  ["Received", ({ received }) => moment(received)],
  ["Frame", ({ camera_frame }) => count(camera_frame), "number optional"],
  ["Label", (entry) => h("b", {}, nameOf(entry, 0))],
  ["Probability", ({ probabilities }) => percent(probabilities[0]), "number"],
  ["Or else", (entry) => muted(others(entry)), "optional"],
];

/** @param {DevicePage} page */
export function mount({ base, signal }) {
  const list = pager(
    remote(`${base}/labels`, { limit: 10 }, (/** @type {Api.LabelPage} */ page) => page.labels),
    (labels) => {
      element.hidden &&= labels.length === 0;
      return table(COLUMNS, labels, "None is stored.");
    },
  );
  const element = latentCard("Labels", list.element);
  watch(signal, [base], list.refresh, 1000);
  return element;
}
