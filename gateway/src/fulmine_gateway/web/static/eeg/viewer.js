// One recording on screen: which part is in view, and the controls that move it.

import { apiUrl } from "../api.js";
import { fill, h } from "../dom.js";
import { clock } from "../format.js";
import { drawTimeline, drawTraces } from "./draw.js";
import { steerTimeline, steerTraces } from "./gestures.js";
import { Samples } from "./samples.js";

const MIN_SPAN_S = 1;
const MAX_SAMPLES_IN_VIEW = 160 * 256;
const FRAME_MS = 40;
// Windows come in steps. The live view glides after them, this far behind.
const GLIDE_S = 1;
const MAX_LAG_S = 4;

const clamp = (value, low, high) => Math.max(Math.min(value, high), low);

function stepper(output, [lessLabel, less], [moreLabel, more]) {
  const button = (label, onclick, sign) => h("button", { "aria-label": label, title: label, onclick }, sign);
  return h("span", { class: "stepper" }, button(lessLabel, less, "−"), output, button(moreLabel, more, "+"));
}

export class Viewer {
  #span = matchMedia("(max-width: 40rem)").matches ? 5 : 10;
  #scale = 400;
  #start = 0;
  #isLive = true;
  #timer = null;
  #drawnAt = 0;
  #outline;
  #samples;

  #traces = h("canvas", { class: "traces", tabindex: 0, role: "img" });
  #timeline = h("canvas", { class: "timeline", role: "img" });
  #facts = h("span", { class: "muted" });
  #mark = h("span", { class: "badge", "data-state": "seizure" }, "seizure");
  #spanText = h("output");
  #scaleText = h("output");
  #liveButton = h("button", { onclick: () => this.followLive(!this.#isLive) }, "Live");
  #resizing = new ResizeObserver(() => this.#schedule());

  /** Opens at `time` seconds, or at the live end if that is NaN. */
  constructor(path, outline, time) {
    this.path = path;
    this.#outline = outline;
    this.#samples = new Samples(path, () => this.#schedule());
    this.zoom(1);
    if (Number.isFinite(time)) this.#moveTo(time - this.#span / 4);
    else this.#start = this.#lastStart;
    steerTraces(this.#traces, this);
    steerTimeline(this.#timeline, this);
    this.#resizing.observe(this.#traces);
    const controls = h(
      "div",
      { class: "row push" },
      stepper(this.#spanText, ["Zoom out", () => this.zoom(2)], ["Zoom in", () => this.zoom(0.5)]),
      stepper(this.#scaleText, ["Smaller traces", () => this.amplify(2)], ["Larger traces", () => this.amplify(0.5)]),
      h("button", { onclick: () => this.#nextSeizure() }, "Next seizure"),
      this.#liveButton,
      h("a", { class: "button", href: apiUrl(`${path}/eeg.edf`) }, "Export EDF"),
    );
    const head = h("div", { class: "row" }, h("h2", {}, "EEG"), this.#facts, this.#mark, controls);
    this.elements = [head, this.#traces, this.#timeline];
  }

  close() {
    this.#resizing.disconnect();
    clearTimeout(this.#timer);
    this.#timer = "closed";
  }

  update(outline) {
    this.#outline = outline;
    this.#samples.invalidate();
    this.#schedule();
  }

  /** Move by a fraction of the view's width. */
  pan(fraction) {
    if (fraction) this.#moveTo(this.#start + fraction * this.#span);
  }

  /** Centre the view at a fraction of the whole recording. */
  jump(fraction) {
    this.#moveTo(this.#whole.start + fraction * this.#whole.span - this.#span / 2);
  }

  /** Widen the view by `factor`, keeping still what is at the fraction `pivot` of its width. */
  zoom(factor, pivot = 0.5) {
    const widest = MAX_SAMPLES_IN_VIEW / this.#outline.rate_hz;
    const span = Math.min(Math.max(this.#span * factor, MIN_SPAN_S), widest);
    const start = this.#start + (this.#span - span) * (this.#isLive ? 1 : pivot);
    this.#span = span;
    this.#start = clamp(start, this.#whole.start, this.#lastStart);
    this.#schedule();
  }

  amplify(factor) {
    this.#scale = clamp(this.#scale * factor, 6.25, 25600);
    this.#schedule();
  }

  followLive(isLive) {
    this.#isLive = isLive;
    if (isLive) this.#start = this.#lastStart;
    this.#schedule();
  }

  get #whole() {
    const { first_sample: first, end_sample: end, rate_hz: rate } = this.#outline;
    return { start: first / rate, span: (end - first) / rate };
  }

  get #lastStart() {
    return this.#whole.start + Math.max(this.#whole.span - this.#span, 0);
  }

  #nextSeizure() {
    const { seizures } = this.#outline;
    const next = seizures.find(([from]) => from > this.#start + this.#span) ?? seizures[0];
    if (next) this.#moveTo(next[0] - this.#span / 4);
  }

  #moveTo(start) {
    this.#isLive = false;
    this.#start = clamp(start, this.#whole.start, this.#lastStart);
    this.#schedule();
  }

  #schedule() {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (this.#isLive) this.#glide();
      this.#draw();
    }, this.#drawnAt + FRAME_MS - performance.now());
  }

  #glide() {
    const lag = this.#lastStart - this.#start;
    const elapsed = Math.min((performance.now() - this.#drawnAt) / 1000, 0.25);
    const step = elapsed * Math.max(lag / GLIDE_S, 0.5);
    const shouldLeap = lag > MAX_LAG_S || matchMedia("(prefers-reduced-motion)").matches;
    this.#start = shouldLeap || step >= lag ? this.#lastStart : this.#start + step;
  }

  #draw() {
    const [outline, start, span] = [this.#outline, this.#start, this.#span];
    const first = Math.max(Math.ceil(start * outline.rate_hz), outline.first_sample);
    const end = Math.min(Math.ceil((start + span) * outline.rate_hz), outline.end_sample);
    const view = { start, span, first, end, scale: this.#scale };
    this.#samples.want(first, end);
    drawTraces(this.#traces, outline, this.#samples, view);
    drawTimeline(this.#timeline, outline, this.#whole, view);
    this.#describe();
    this.#drawnAt = performance.now();
    if (this.#isLive && start < this.#lastStart) this.#schedule();
  }

  #describe() {
    const { channels, rate_hz: rate, components, seizures } = this.#outline;
    const [start, end] = [this.#start, this.#start + this.#span];
    const source = components ? `from ${components} components` : "exact";
    fill(this.#facts, `${channels.length} channels, ${rate} Hz, ${source}`);
    fill(this.#spanText, `${Number(this.#span.toPrecision(3))} s`);
    fill(this.#scaleText, `${this.#scale} µV`);
    this.#mark.hidden = !seizures.some(([from, to]) => from < end && to > start);
    this.#liveButton.setAttribute("aria-pressed", this.#isLive);
    this.#traces.ariaLabel = `EEG from ${clock(start)} to ${clock(end)} of ${channels.join(", ")}`;
    this.#timeline.ariaLabel = `Timeline, seizures: ${seizures.length}`;
  }
}
