// What a node costs: its modelled power over time by region, and how long a cell would last.

import { field, fill, h, latentCard, muted, note, svg, table, tile } from "../dom.js";
import { duration, figure, moment } from "../format.js";
import { watch } from "../live.js";
import { pager, remote } from "../pager.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

const COLOURS = 7;
const REST = "series-rest";
const SIDE = 1000; // of the chart's own coordinates

/**
 * A named part of the energy. The last is all that has no colour of its own.
 * @typedef {{name: string, style: string, of: (interval: Api.Interval) => number}} Series
 */

/** @template T @param {T[]} items @param {(item: T) => number} value */
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

/** Microjoules in a second are a thousandth of a milliwatt. @param {Api.Interval[]} intervals */
const milliwatts = (intervals, energy = (/** @type {Api.Interval} */ one) => one.energy_uj) =>
  sum(intervals, energy) / sum(intervals, ({ modelled_s }) => modelled_s) / 1000;

/** @param {Api.Interval} interval */
const startUp = ({ has_start_up }) => (has_start_up ? ", with start-up" : "");

/** @param {Api.Interval[]} intervals @returns {Series[]} */
function seriesOf(intervals) {
  const names = new Set(intervals.flatMap(({ regions_uj }) => Object.keys(regions_uj)));
  const dearest = [...names]
    .map((name) => ({
      name,
      /** @param {Api.Interval} interval */
      of: ({ regions_uj }) => (Object.hasOwn(regions_uj, name) ? regions_uj[name] : 0),
    }))
    .sort((a, b) => sum(intervals, b.of) - sum(intervals, a.of))
    .slice(0, COLOURS);
  /** @param {Api.Interval} interval */
  const rest = (interval) => Math.max(interval.energy_uj - sum(dearest, (s) => s.of(interval)), 0);
  const named = dearest.map((series, rank) => ({ ...series, style: `series-${rank}` }));
  const hasRest = milliwatts(intervals, rest) > milliwatts(intervals) / 1000;
  return hasRest ? [...named, { name: "other", style: REST, of: rest }] : named;
}

/** @param {Api.Interval[]} intervals @param {Series[]} series */
function chart(intervals, series) {
  const endOf = (/** @type {Api.Interval} */ { ended }) => Date.parse(ended);
  const startOf = (/** @type {Api.Interval} */ one) => endOf(one) - one.modelled_s * 1000;
  const [from, to] = [Math.min(...intervals.map(startOf)), Math.max(...intervals.map(endOf))];
  const peak = Math.max(...intervals.map((interval) => milliwatts([interval]))) || 1;

  /** @param {Api.Interval} interval */
  function bar(interval) {
    const x = ((startOf(interval) - from) / (to - from)) * SIDE;
    const width = ((endOf(interval) - startOf(interval)) / (to - from)) * SIDE;
    let y = SIDE;
    const parts = series.map(({ style, of }) => {
      const height = (milliwatts([interval], of) / peak) * SIDE;
      y -= height;
      return svg("rect", { class: style, x, y, width, height });
    });
    const text = `${figure(milliwatts([interval]))} mW until ${moment(interval.ended)}`;
    return svg("g", {}, svg("title", {}, text, startUp(interval)), parts);
  }

  const label = `Power from ${moment(from)} to ${moment(to)}, up to ${figure(peak)} mW`;
  const frame = { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" };
  return h(
    "div",
    { class: "chart" },
    h("div", { class: "scale" }, muted(`${figure(peak)} mW`), muted("0")),
    svg("svg", { ...frame, role: "img", "aria-label": label }, intervals.map(bar)),
    h("div", { class: "times" }, muted(moment(from)), muted(moment(to))),
  );
}

/** @param {Api.Interval[]} intervals @param {Series[]} series */
function regions(intervals, series) {
  const total = sum(intervals, ({ energy_uj }) => energy_uj) || 1;
  /** @type {Columns<Series>} */
  const columns = [
    ["Region", ({ name, style }) => [h("i", { class: `swatch ${style}` }), name], "loose"],
    ["mW", ({ of }) => figure(milliwatts(intervals, of)), "number"],
    ["mJ", ({ of }) => figure(sum(intervals, of) / 1000), "number"],
    ["Share", ({ of }) => `${Math.round((100 * sum(intervals, of)) / total)}%`, "number"],
  ];
  const named = series.filter(({ style }) => style !== REST);
  named.sort((a, b) => sum(intervals, b.of) - sum(intervals, a.of));
  return table(columns, [...named, ...series.slice(named.length)], "");
}

/** A number that this browser remembers. @param {string} name @param {number} usual */
function setting(name, usual) {
  const item = `fulmine-cell-${name}`;
  const value = localStorage.getItem(item) ?? usual;
  const input = h("input", { type: "number", min: 0, step: "any", value });
  input.addEventListener("change", () => localStorage.setItem(item, input.value));
  return input;
}

/** @param {DevicePage} page */
export function mount({ base, signal, summary }) {
  const [capacity, volts] = [setting("mah", 220), setting("volts", 3)];
  const tiles = h("div", { class: "tiles" });
  /** @type {Api.Interval[]} Those of the last stream shown; an earlier one may be other firmware. */
  let latest = [];

  function drawTiles() {
    const power = milliwatts(latest);
    const life = (capacity.valueAsNumber * 3600 * volts.valueAsNumber) / power;
    const span = duration(sum(latest, ({ modelled_s }) => modelled_s));
    fill(
      tiles,
      tile(`Mean over ${span}${startUp(latest[0])}`, `${figure(power)} mW`),
      tile("Battery life", life > 0 && Number.isFinite(life) ? duration(life, figure) : "?"),
    );
  }

  /** @param {Api.Interval[]} intervals */
  function draw(intervals) {
    element.hidden = !intervals.length && summary().status?.energy_uj == null;
    battery.hidden = !intervals.length;
    if (!intervals.length) return note("A figure comes once a node has run a minute in real time.");
    const [newest] = intervals;
    // Start-up, with its TLS handshake, is paid once and says nothing about battery life.
    latest = intervals.filter(
      (one) => one === newest || (one.stream === newest.stream && !one.has_start_up),
    );
    drawTiles();
    const series = seriesOf(intervals);
    return h("div", { class: "cost" }, chart(intervals, series), regions(latest, series));
  }

  const list = pager(
    remote(`${base}/power`, { limit: 120 }, (/** @type {Api.PowerPage} */ page) => page.intervals),
    draw,
  );
  const battery = h(
    "div",
    { class: "row battery", oninput: drawTiles },
    tiles,
    field("Cell, mAh", capacity),
    field("Volts", volts),
    note("Modelled, without radio, sensors, regulator or self-discharge."),
  );
  const element = latentCard("Power", list.element, battery);
  let drawn = "";
  watch(signal, [base], async () => {
    const { status, deleted } = summary();
    const news = `${status?.modelled_s} ${deleted}`;
    if (news !== drawn) await list.refresh();
    drawn = news;
  });
  return element;
}
