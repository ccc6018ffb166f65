// What a device's classifier has seen, newest first. The card stays hidden until there is some.

import { card, h, table } from "../dom.js";
import { count, moment } from "../format.js";
import { follow } from "../live.js";
import { pager } from "../pager.js";

const nameOf = ({ top, names }, rank) => names[rank] || `Class ${top[rank]}`;
const percent = (probability) => `${Math.round(probability * 100)}%`;

const others = (entry) =>
  entry.probabilities
    .map((probability, rank) => `${nameOf(entry, rank)} ${percent(probability)}`)
    .filter((_, rank) => rank > 0 && entry.probabilities[rank] >= 0.005)
    .join(", ");

const COLUMNS = [
  ["Received", ({ received }) => moment(received)],
  ["Frame", ({ camera_frame }) => count(camera_frame), "number optional"],
  ["Label", (entry) => h("b", {}, nameOf(entry, 0))],
  ["Probability", ({ probabilities }) => percent(probabilities[0]), "number"],
  ["Or else", (entry) => h("span", { class: "muted" }, others(entry)), "optional"],
];

export function mount(page) {
  function draw(answer) {
    element.hidden &&= answer.labels.length === 0;
    return table(COLUMNS, answer.labels, "None has arrived.");
  }

  const list = pager(`${page.base}/labels`, { limit: 10 }, draw);
  const element = card("Labels", list.element);
  element.classList.add("wide");
  element.hidden = true;
  follow(page, list.refresh, 1000);
  return element;
}
