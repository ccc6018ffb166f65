// Painting the traces and the timeline. `view` is { start, span } in seconds, and `scale` in
// microvolts from one channel's baseline to the next.

import { clock } from "../format.js";
import { TILE } from "./samples.js";

export const GUTTER = 62;

const AXIS = 18;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400, 604800];

function begin(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const style = getComputedStyle(canvas);
  return { pen, width, bottom: height - AXIS, colour: (name) => style.getPropertyValue(name) };
}

/** Seconds to pixels. */
const axis = ({ width }, start, span) => (time) => GUTTER + ((time - start) / span) * (width - GUTTER);

function ticks(sheet, start, span, hasGrid) {
  const { pen, width, bottom, colour } = sheet;
  const x = axis(sheet, start, span);
  const roomy = (span * 64) / (width - GUTTER);
  const step = STEPS.find((candidate) => candidate >= roomy) ?? roomy;
  pen.textAlign = "center";
  for (let time = Math.ceil(Math.max(start, 0) / step) * step; time <= start + span; time += step) {
    pen.fillStyle = colour("--line");
    pen.fillRect(x(time), hasGrid ? 0 : bottom, 1, hasGrid ? bottom : 3);
    pen.fillStyle = colour("--muted");
    if (x(time) < width - 14) pen.fillText(clock(time), x(time), bottom + 11);
  }
}

function bands({ pen, width, colour }, x, spans, name, alpha, height) {
  pen.fillStyle = colour(name);
  pen.globalAlpha = alpha;
  for (const [from, to] of spans) {
    const [left, right] = [Math.max(x(from), GUTTER), Math.min(x(to), width)];
    if (right > left) pen.fillRect(left, 0, Math.max(right - left, 1.5), height);
  }
  pen.globalAlpha = 1;
}

/** Calls `visit(index, microvolts)` for each sample; with NaN where there is none. */
function eachSample(samples, channel, first, end, visit) {
  for (let index = first; index < end; ) {
    const tile = Math.floor(index / TILE);
    const values = samples.channel(tile, channel);
    for (const stop = Math.min((tile + 1) * TILE, end); index < stop; index += 1) {
      visit(index, values ? values[index - tile * TILE] : Number.NaN);
    }
  }
}

/** Many samples in one pixel column are drawn as their two extremes, so that no spike is lost. */
function trace(pen, each, xOf, yOf) {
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

export function drawTraces(canvas, outline, samples, { start, span, first, end, scale }) {
  const sheet = begin(canvas);
  const { pen, bottom, colour } = sheet;
  const x = axis(sheet, start, span);
  ticks(sheet, start, span, true);
  bands(sheet, x, outline.gaps, "--muted", 0.14, bottom);
  bands(sheet, x, outline.seizures, "--bad", 0.09, bottom);
  bands(sheet, x, outline.seizures, "--bad", 1, 3);

  const pitch = bottom / (outline.channels.length + 1);
  pen.lineWidth = 0.9;
  pen.lineJoin = "bevel";
  pen.textAlign = "right";
  outline.channels.forEach((label, channel) => {
    const each = (visit) => eachSample(samples, channel, first, end, visit);
    const baseline = (channel + 1) * pitch;
    // Electrodes can carry a large offset, so each trace is centred on its mean.
    let [sum, count] = [0, 0];
    each((_, value) => {
      if (Number.isNaN(value)) return;
      sum += value;
      count += 1;
    });
    pen.strokeStyle = colour(channel % 8 < 4 ? "--trace" : "--trace-alt");
    const y = (value) => baseline - ((value - sum / count) / scale) * pitch;
    trace(pen, each, (index) => x(index / outline.rate_hz), y);
    pen.fillStyle = colour("--muted");
    pen.fillText(label, GUTTER - 6, baseline, GUTTER - 6);
  });
}

export function drawTimeline(canvas, outline, whole, view) {
  const sheet = begin(canvas);
  const { pen, width, bottom, colour } = sheet;
  const x = axis(sheet, whole.start, whole.span);
  pen.fillStyle = colour("--page");
  pen.fillRect(GUTTER, 0, width - GUTTER, bottom);
  bands(sheet, x, outline.gaps, "--muted", 0.5, bottom);
  bands(sheet, x, outline.seizures, "--bad", 0.8, bottom);
  ticks(sheet, whole.start, whole.span, false);
  pen.textAlign = "right";
  pen.fillStyle = colour("--muted");
  pen.fillText("Seizures", GUTTER - 6, bottom / 2);

  const left = Math.min(Math.max(x(view.start), GUTTER + 1), width - 4);
  const right = Math.min(x(view.start + view.span), width - 1);
  pen.strokeStyle = colour("--accent");
  pen.lineWidth = 2;
  pen.strokeRect(left, 1, Math.max(right - left, 3), bottom - 2);
}
