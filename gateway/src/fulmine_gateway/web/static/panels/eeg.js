// A device's EEG. Live follows the node from stream to stream. Otherwise the viewer stays where it
// is, and the address names that place.

import { get } from "../api.js";
import { h } from "../dom.js";
import { withControls } from "../eeg/controls.js";
import { LEAD, Viewer } from "../eeg/viewer.js";
import { on, watch } from "../live.js";
import { stateOf } from "../presence.js";

/** @import { DevicePage } from "../views/device.js" */

const STALLED_MS = 10_000;

/** The last zoom and gain, for an address that has none. */
let look = { span: matchMedia("(max-width: 40rem)").matches ? 5 : 10, scale: 400 };

/** @param {DevicePage} page */
export function mount({ base, query, signal, summary }) {
  const element = h("section", { class: "card wide", "aria-label": "EEG", hidden: "" });
  const asked = query.get("stream")?.match(/^[0-9a-f]{16}$/)?.[0];
  const pathOf = (/** @type {string} */ stream) => `${base}/streams/${stream}`;
  /** @type {Viewer | undefined} */
  let viewer;
  /** @type {Api.StreamEntry | undefined} */
  let newest;
  let grewAt = performance.now();
  let address = location.hash;

  /** @param {{eeg?: boolean}} filter @returns {Promise<Api.StreamEntry | undefined>} */
  const latest = async (filter) =>
    (await get(`${base}/streams`, { ...filter, limit: 1 })).streams[0];

  function caveat() {
    if (viewer && newest && viewer.path !== pathOf(newest.stream)) {
      return `The node has begun a newer stream${newest.has_eeg ? "" : ", with no EEG so far"}.`;
    }
    const isFlowing = stateOf(summary()) === "streaming" && performance.now() - grewAt < STALLED_MS;
    return viewer?.isLive && !isFlowing ? "No new samples are coming." : "";
  }

  function remember() {
    if (!viewer || location.hash !== address) return; // the visitor is leaving
    const { isLive, path, start, span, scale } = viewer;
    const place = `?stream=${path.slice(-16)}&t=${(start + span * LEAD).toFixed(3)}`;
    address = `#/${base}${isLive ? "" : `${place}&span=${span.toFixed(3)}&gain=${scale}`}`;
    history.replaceState(history.state, "", address);
  }

  /** @param {string} path @param {Api.Outline} outline */
  function begin(path, outline) {
    const number = (/** @type {string} */ name) => Math.abs(Number(query.get(name))) || 0;
    const wanted = { span: number("span") || look.span, scale: number("gain") || look.scale };
    const made = new Viewer(path, outline, wanted, signal);
    if (asked) made.open(number("t"));
    /** @type {number | undefined} */
    let timer;
    made.addEventListener("steer", () => {
      look = { span: made.span, scale: made.scale };
      if (made.isLive) refresh();
      // Browsers limit how often the address may change.
      clearTimeout(timer);
      timer = setTimeout(() => signal.aborted || remember(), 200);
    });
    for (const topic of /** @type {const} */ (["beat", "gateway"])) {
      let said = "";
      const check = () => {
        if (said !== caveat()) made.redraw();
        said = caveat();
      };
      on(topic, check, signal);
    }
    element.replaceChildren(...withControls(made, caveat));
    element.hidden = false;
    if (asked) {
      element.scrollIntoView();
      made.traces.focus({ preventScroll: true });
    }
    return made;
  }

  /** The stream to show, unless that is the latest. */
  const pinned = () => (viewer ? !viewer.isLive && viewer.path : asked && pathOf(asked));

  const refresh = watch(signal, [base], async () => {
    newest = await latest({});
    const current = !newest || newest.has_eeg ? newest : await latest({ eeg: true });
    const path = pinned() || (current && pathOf(current.stream)) || viewer?.path;
    if (!path) return;
    /** @type {Api.Outline} */
    const outline = await get(`${path}/eeg`);
    if (signal.aborted || (pinned() || path) !== path) return;
    if (outline.end_sample !== viewer?.outline.end_sample) grewAt = performance.now();
    if (viewer) viewer.update(path, outline);
    else viewer = begin(path, outline);
  });
  return element;
}
