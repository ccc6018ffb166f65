// A recording on two canvases, and which part of it is in view.

import { h } from "../dom.js";
import { drawTimeline, drawTraces } from "./draw.js";
import { steerTimeline, steerTraces } from "./gestures.js";
import { Samples } from "./samples.js";

const MIN_SPAN_S = 1;
const MAX_SAMPLES_IN_VIEW = 160 * 256;
const FRAME_MS = 40;
// Windows come in steps. The live view glides after them, this far behind.
const GLIDE_S = 1;
const MAX_LAG_S = 4;

/** How much of the view lies before a time that is opened. */
export const LEAD = 0.25;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

/** Sends "draw" after each picture, and "steer" when someone has changed the view. */
export class Viewer extends EventTarget {
  traces = h("canvas", { class: "traces", tabindex: 0, role: "img" });
  timeline = h("canvas", { class: "timeline", role: "img" });
  isLive = true;
  start = 0;
  /** The time that was opened. Zooming keeps it in its place. */
  #anchor = Number.NaN;
  /** @type {number | undefined} */
  #timer;
  #drawnAt = 0;
  #signal;
  #samples;

  /**
   * @param {string} path the stream's @param {Api.Outline} outline
   * @param {{span: number, scale: number}} look @param {AbortSignal} signal
   */
  constructor(path, outline, { span, scale }, signal) {
    super();
    this.outline = outline;
    this.span = span;
    this.scale = scale;
    this.#signal = signal;
    this.#samples = new Samples(path, () => this.redraw());
    this.amplify(1);
    this.zoom(1);
    this.start = this.#lastStart;
    steerTraces(this.traces, this);
    steerTimeline(this.timeline, this);
    const resizing = new ResizeObserver(() => this.redraw());
    resizing.observe(this.traces);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  get path() {
    return this.#samples.path;
  }

  /** The samples in view. */
  get #range() {
    const { rate_hz: rate, first_sample, end_sample } = this.outline;
    const first = Math.max(Math.ceil(this.start * rate), first_sample);
    return { first, end: Math.min(Math.ceil((this.start + this.span) * rate), end_sample) };
  }

  /** Why samples in view are not loaded. */
  get fault() {
    return this.#samples.fault(this.#range.first, this.#range.end);
  }

  /** Take news of this stream, or go to another's end. @param {string} path @param {Api.Outline} outline */
  update(path, outline) {
    this.outline = outline;
    if (path !== this.path) {
      this.#samples = new Samples(path, () => this.redraw());
      this.zoom(1);
      this.start = this.#lastStart;
    }
    this.#samples.invalidate();
    this.redraw();
  }

  /** Those of `spans` that are at least partly in view. @param {Api.Span[]} spans */
  inView(spans) {
    return spans.filter(([from, to]) => from < this.start + this.span && to > this.start);
  }

  /** @param {number} time */
  open(time) {
    this.#moveTo(time - this.span * LEAD);
    this.#anchor = time;
  }

  /** Move by a fraction of the view's width. @param {number} fraction */
  pan(fraction) {
    if (fraction) this.#moveTo(this.start + fraction * this.span);
  }

  /** Centre the view at a fraction of the whole recording. @param {number} fraction */
  jump(fraction) {
    this.#moveTo(this.#whole.start + fraction * this.#whole.span - this.span / 2);
  }

  /**
   * Widen the view by `factor`, keeping still what is at the fraction `pivot` of its width.
   * @param {number} factor
   */
  zoom(factor, pivot = this.#pivot) {
    const widest = MAX_SAMPLES_IN_VIEW / this.outline.rate_hz;
    const span = Math.min(Math.max(this.span * factor, MIN_SPAN_S), widest);
    const start = this.start + (this.span - span) * (this.isLive ? 1 : pivot);
    this.span = span;
    this.start = clamp(start, this.#whole.start, this.#lastStart);
    this.#steered();
  }

  /** @param {number} factor */
  amplify(factor) {
    this.scale = clamp(this.scale * factor, 6.25, 25600);
    this.#steered();
  }

  /** @param {boolean} isLive */
  followLive(isLive) {
    this.isLive = isLive;
    this.#anchor = Number.NaN;
    if (isLive) this.start = this.#lastStart;
    this.#steered();
  }

  nextSeizure() {
    const { events } = this.outline;
    const next = events.find(([from]) => from > this.start + this.span) ?? events[0];
    if (next) this.open(next[0]);
  }

  redraw() {
    if (this.#signal.aborted) return;
    const wait = this.#drawnAt + FRAME_MS - performance.now();
    this.#timer ??= setTimeout(() => this.#draw(), wait);
  }

  get #whole() {
    const { first_sample: first, end_sample: end, rate_hz: rate } = this.outline;
    return { start: first / rate, span: (end - first) / rate };
  }

  get #lastStart() {
    return this.#whole.start + Math.max(this.#whole.span - this.span, 0);
  }

  /** The time that was opened, or else an onset in view, or else the middle. */
  get #pivot() {
    const times = [this.#anchor, ...this.outline.events.map(([onset]) => onset)];
    const places = times.map((time) => (time - this.start) / this.span);
    return places.find((place) => place >= 0 && place <= 1) ?? 0.5;
  }

  /** @param {number} start */
  #moveTo(start) {
    this.start = clamp(start, this.#whole.start, this.#lastStart);
    this.followLive(false);
  }

  #steered() {
    this.redraw();
    this.dispatchEvent(new Event("steer"));
  }

  #glide() {
    const lag = this.#lastStart - this.start;
    const elapsed = Math.min((performance.now() - this.#drawnAt) / 1000, 0.25);
    const step = elapsed * Math.max(lag / GLIDE_S, 0.5);
    const shouldLeap = lag > MAX_LAG_S || matchMedia("(prefers-reduced-motion)").matches;
    this.start = shouldLeap || step >= lag ? this.#lastStart : this.start + step;
  }

  #draw() {
    this.#timer = undefined;
    if (this.isLive) this.#glide();
    const view = { start: this.start, span: this.span, scale: this.scale, ...this.#range };
    this.#samples.want(view.first, view.end);
    drawTraces(this.traces, this.outline, this.#samples, view);
    drawTimeline(this.timeline, this.outline, this.#whole, view);
    this.#drawnAt = performance.now();
    this.dispatchEvent(new Event("draw"));
    if (this.isLive && this.start < this.#lastStart) this.redraw();
  }
}
