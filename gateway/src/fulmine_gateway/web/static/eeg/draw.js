// Painting the traces and the timeline.

import { offset, timeOfDay } from "../format.js";
import { TILE } from "./samples.js";

/** @import { Samples } from "./samples.js" */

/** @typedef {{start: number, span: number}} Stretch in seconds */
/**
 * Samples `first` up to `end`, with `scale` microvolts from one channel's baseline to the next.
 * @typedef {Stretch & {first: number, end: number, scale: number}} View
 */
/** @typedef {ReturnType<typeof begin>} Sheet */
/** @typedef {(index: number, microvolts: number) => void} Visit */

export const GUTTER = 62;

const LINE = 14; // of text, under the time axis and over the traces
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 604800];

/** @param {HTMLCanvasElement} canvas @param {Stretch} stretch @param {number} lines */
function begin(canvas, { start, span }, lines) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const style = getComputedStyle(canvas);
  return {
    pen,
    width,
    start,
    span,
    bottom: height - 4 - lines * LINE,
    colour: (/** @type {string} */ name) => style.getPropertyValue(name),
    x: (/** @type {number} */ seconds) => GUTTER + ((seconds - start) / span) * (width - GUTTER),
  };
}

/** @param {Sheet} sheet @param {boolean} hasGrid @param {((seconds: number) => string)[]} labels */
function ticks({ pen, width, bottom, colour, x, start, span }, hasGrid, labels) {
  const roomy = (span * 64) / (width - GUTTER);
  const step = STEPS.find((candidate) => candidate >= roomy) ?? roomy;
  pen.textAlign = "center";
  for (let time = Math.ceil(Math.max(start, 0) / step) * step; time <= start + span; time += step) {
    pen.fillStyle = colour("--line");
    pen.fillRect(x(time), hasGrid ? 0 : bottom, 1, hasGrid ? bottom : 3);
    pen.fillStyle = colour("--muted");
    if (x(time) > width - 26) continue;
    for (const [line, label] of labels.entries()) {
      pen.fillText(label(time), x(time), bottom + 11 + line * LINE);
    }
  }
}

/**
 * Each band that is wide enough has `text` at its top.
 * @param {Sheet} sheet @param {Api.Span[]} spans @param {string} tone @param {number} alpha
 */
function bands({ pen, width, bottom, colour, x }, spans, tone, alpha, text = "") {
  pen.fillStyle = colour(tone);
  pen.textAlign = "left";
  for (const [from, to] of spans) {
    const [left, right] = [Math.max(x(from), GUTTER), Math.min(x(to), width)];
    if (right <= left) continue;
    pen.globalAlpha = alpha;
    pen.fillRect(left, 0, Math.max(right - left, 1.5), bottom);
    pen.globalAlpha = 1;
    if (!text) continue;
    pen.fillRect(left, 0, Math.max(right - left, 1.5), 3);
    if (pen.measureText(text).width + 8 < right - left) pen.fillText(text, left + 4, 11);
  }
}

/**
 * Visits each sample; with NaN where there is none.
 * @param {Samples} samples @param {number} channel @param {View} view @param {Visit} visit
 */
function eachSample(samples, channel, { first, end }, visit) {
  for (let index = first; index < end; ) {
    const tile = Math.floor(index / TILE);
    const values = samples.channel(tile, channel);
    for (const stop = Math.min((tile + 1) * TILE, end); index < stop; index += 1) {
      visit(index, values ? values[index - tile * TILE] : Number.NaN);
    }
  }
}

/**
 * Many samples in one pixel column are drawn as their two extremes, so that no spike is lost.
 * @param {CanvasRenderingContext2D} pen @param {(visit: Visit) => void} each
 * @param {(index: number) => number} xOf @param {(microvolts: number) => number} yOf
 */
function trace(pen, each, xOf, yOf) {
  /** @type {{x: number, low: number, high: number, isRising: boolean} | null} */
  let column = null;
  let isJoined = false;
  const flush = () => {
    if (!column) return;
    const { x, low, high, isRising } = column;
    pen[isJoined ? "lineTo" : "moveTo"](x, yOf(isRising ? low : high));
    if (low !== high) pen.lineTo(x, yOf(isRising ? high : low));
    [column, isJoined] = [null, true];
  };
  pen.beginPath();
  each((index, value) => {
    const x = xOf(index);
    if (Number.isNaN(value)) {
      flush();
      isJoined = false;
    } else if (!column || x - column.x >= 1 / devicePixelRatio) {
      flush();
      column = { x, low: value, high: value, isRising: true };
    } else if (value > column.high) {
      [column.high, column.isRising] = [value, true];
    } else if (value < column.low) {
      [column.low, column.isRising] = [value, false];
    }
  });
  flush();
  pen.stroke();
}

/**
 * @param {HTMLCanvasElement} canvas @param {Api.Outline} outline
 * @param {Samples} samples @param {View} view
 */
export function drawTraces(canvas, outline, samples, view) {
  const clock = (/** @type {number} */ time) =>
    timeOfDay(Date.parse(outline.started) + time * 1000);
  const labels = outline.real_time ? [clock, offset] : [offset];
  const sheet = begin(canvas, view, labels.length);
  const { pen, bottom, colour, x } = sheet;
  ticks(sheet, true, labels);
  bands(sheet, outline.gaps, "--muted", 0.14, "gap");
  bands(sheet, outline.unusable, "--warn", 0.14, "unusable");
  bands(sheet, outline.seizures, "--bad", 0.07);
  bands(sheet, outline.events, "--bad", 0.03, "seizure");
  /** @type {Api.Span[]} */
  const absent = samples
    .absent(view.first, view.end)
    .map(([first, end]) => [first / outline.rate_hz, end / outline.rate_hz]);
  bands(sheet, absent, "--accent", 0.08, "not loaded");

  const pitch = (bottom - LINE) / (outline.channels.length + 1);
  pen.lineWidth = 0.9;
  pen.lineJoin = "bevel";
  pen.textAlign = "right";
  outline.channels.forEach((label, channel) => {
    const each = (/** @type {Visit} */ visit) => eachSample(samples, channel, view, visit);
    const baseline = LINE + (channel + 1) * pitch;
    // Electrodes can carry a large offset, so each trace is centred on its mean.
    let [sum, count] = [0, 0];
    each((_, value) => {
      if (Number.isNaN(value)) return;
      sum += value;
      count += 1;
    });
    pen.strokeStyle = colour(channel % 8 < 4 ? "--trace" : "--trace-alt");
    /** @param {number} value */
    const y = (value) => baseline - ((value - sum / count) / view.scale) * pitch;
    trace(pen, each, (index) => x(index / outline.rate_hz), y);
    pen.fillStyle = colour("--muted");
    pen.fillText(label, GUTTER - 6, baseline, GUTTER - 6);
  });
}

/**
 * @param {HTMLCanvasElement} canvas @param {Api.Outline} outline
 * @param {Stretch} whole @param {Stretch} view
 */
export function drawTimeline(canvas, outline, whole, view) {
  const sheet = begin(canvas, whole, 1);
  const { pen, width, bottom, colour, x } = sheet;
  pen.fillStyle = colour("--page");
  pen.fillRect(GUTTER, 0, width - GUTTER, bottom);
  bands(sheet, outline.gaps, "--muted", 0.5);
  bands(sheet, outline.unusable, "--warn", 0.45);
  bands(sheet, outline.seizures, "--bad", 0.25);
  bands(sheet, outline.events, "--bad", 0.8);
  ticks(sheet, false, [offset]);
  pen.textAlign = "right";
  pen.fillStyle = colour("--muted");
  pen.fillText("Stream", GUTTER - 6, bottom / 2);

  const left = Math.min(Math.max(x(view.start), GUTTER + 1), width - 4);
  const right = Math.min(x(view.start + view.span), width - 1);
  pen.strokeStyle = colour("--accent");
  pen.lineWidth = 2;
  pen.strokeRect(left, 1, Math.max(right - left, 3), bottom - 2);
}
