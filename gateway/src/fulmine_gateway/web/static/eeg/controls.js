// The words and buttons around a viewer's canvases.

import { actionButton, download } from "../action.js";
import { badge, fill, h, muted } from "../dom.js";
import { figure, moment, offset, short } from "../format.js";

/** @import { Viewer } from "./viewer.js" */

/** @typedef {[label: string, onclick: () => void]} Step */

/** @param {string} text @param {Step} less @param {Step} more */
function stepper(text, less, more) {
  /** @param {Step} step @param {string} sign */
  const button = ([label, onclick], sign) =>
    h("button", { "aria-label": label, title: label, onclick }, sign);
  return h("span", { class: "stepper" }, button(less, "−"), h("span", {}, text), button(more, "+"));
}

/** @param {Viewer} viewer */
function steering(viewer) {
  const { isLive, span, scale, outline } = viewer;
  const lacksSeizures = !outline.events.length && "true";
  return [
    stepper(
      `${figure(span)} s`,
      ["Zoom out", () => viewer.zoom(2)],
      ["Zoom in", () => viewer.zoom(0.5)],
    ),
    stepper(
      `${scale} µV`,
      ["Smaller traces", () => viewer.amplify(2)],
      ["Larger traces", () => viewer.amplify(0.5)],
    ),
    h(
      "button",
      { "aria-disabled": lacksSeizures, onclick: () => viewer.nextSeizure() },
      "Next seizure",
    ),
    h(
      "button",
      { "aria-pressed": String(isLive), onclick: () => viewer.followLive(!isLive) },
      "Live",
    ),
  ];
}

/** @param {Viewer} viewer */
function exporting(viewer) {
  /** @param {string} label @param {Api.Span} [part] */
  const button = (label, part) =>
    actionButton(label, () => {
      const query = part && { start_s: part[0], duration_s: part[1] - part[0] };
      return download(`${viewer.path}/eeg.edf`, query);
    });
  const [seizure] = viewer.inView(viewer.outline.events);
  return [
    muted("Export EDF of"),
    button("Whole stream", undefined),
    button("Span in view", [viewer.start, viewer.start + viewer.span]),
    seizure && button("This seizure", seizure),
  ];
}

/** @param {Api.Outline} outline @param {string} path */
function facts({ channels, rate_hz, components, started, real_time }, path) {
  return [
    `Stream ${short(path.slice(path.lastIndexOf("/") + 1))}`,
    real_time ? `began ${moment(started)}` : `run at full speed, ${moment(started)}`,
    `${channels.length} channels`,
    `${rate_hz} Hz`,
    components ? `from ${components} components` : "exact",
  ].join(" · ");
}

/**
 * @param {Viewer} viewer
 * @param {() => string} caveat why what it shows is not the node's present signal
 */
export function withControls(viewer, caveat) {
  const head = h("div", { class: "row" });
  const about = h("div", { class: "row about" });
  const foot = h("div", { class: "row" });

  viewer.addEventListener("draw", () => {
    const { outline, start, span, fault } = viewer;
    const has = (/** @type {Api.Span[]} */ spans) => viewer.inView(spans).length > 0;
    fill(head, h("h2", {}, "EEG"), h("div", { class: "row push" }, steering(viewer)));
    fill(
      about,
      muted(facts(outline, viewer.path)),
      has(outline.events) ? badge("seizure") : has(outline.seizures) && badge("marked, no alert"),
      has(outline.unusable) && badge("unusable"),
      caveat() && h("b", { class: "warn" }, caveat()),
      fault && h("b", { class: "bad" }, `Some samples are not loaded. ${fault} Trying again.`),
    );
    fill(foot, exporting(viewer));
    const range = `${offset(start)} to ${offset(start + span)}`;
    viewer.traces.ariaLabel = `EEG from ${range} of ${outline.channels.join(", ")}`;
    viewer.timeline.ariaLabel = `Timeline, seizures: ${outline.events.length}`;
  });
  return [head, about, viewer.traces, viewer.timeline, foot];
}
