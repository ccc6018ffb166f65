// Mouse, touch and keyboard on the two canvases.

import { GUTTER } from "./draw.js";

/** @import { Viewer } from "./viewer.js" */

/**
 * Where on a canvas's time axis an event is: 0 at its left end, 1 at its right.
 * @param {HTMLElement} canvas @param {MouseEvent} event
 */
const along = (canvas, { clientX }) =>
  (clientX - canvas.getBoundingClientRect().left - GUTTER) / (canvas.clientWidth - GUTTER);

/**
 * Drag or scroll sideways to pan; pinch or Ctrl and the wheel to zoom; arrows, + and −.
 * @param {HTMLElement} canvas @param {Viewer} viewer
 */
export function steerTraces(canvas, viewer) {
  const fingers = new Map();
  const spread = () => Math.max(...fingers.values()) - Math.min(...fingers.values());

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, along(canvas, event));
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => fingers.delete(pointerId));
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const [from, to, before] = [fingers.get(event.pointerId), along(canvas, event), spread()];
    fingers.set(event.pointerId, to);
    if (fingers.size === 1) viewer.pan(from - to);
    else if (before > 0 && spread() > 0) viewer.zoom(before / spread());
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      const sideways = event.shiftKey ? event.deltaY || event.deltaX : event.deltaX;
      if (event.ctrlKey) viewer.zoom(Math.exp(event.deltaY / 300), along(canvas, event));
      else if (Math.abs(sideways) >= Math.abs(event.deltaY))
        viewer.pan(sideways / canvas.clientWidth);
      else return; // the page scrolls
      event.preventDefault();
    },
    { passive: false },
  );

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => viewer.pan(-0.25),
    ArrowRight: () => viewer.pan(0.25),
    ArrowUp: () => viewer.amplify(0.5),
    ArrowDown: () => viewer.amplify(2),
    "+": () => viewer.zoom(0.5),
    "-": () => viewer.zoom(2),
    Home: () => viewer.jump(0),
    End: () => viewer.followLive(true),
  };
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !keys[event.key]) return;
    keys[event.key]();
    event.preventDefault();
  });
}

/** Click or drag to move the view there. @param {HTMLElement} canvas @param {Viewer} viewer */
export function steerTimeline(canvas, viewer) {
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    viewer.jump(along(canvas, event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId)) viewer.jump(along(canvas, event));
  });
}
