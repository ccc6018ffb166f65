// Faces that cameras have sent: as thumbnails, and one at a time.

import { source } from "./api.js";
import { present } from "./dialog.js";
import { h, note } from "./dom.js";
import { count, moment } from "./format.js";
import { on, watch } from "./live.js";
import { pager } from "./pager.js";

/** @import { List } from "./pager.js" */
/** @import { Topic } from "./live.js" */

/** @typedef {Api.FaceEntry} Face */

/** @param {Face} face */
export const pathOf = ({ device, path }) => `devices/${device}/faces/${path}`;

/** @param {Face} face */
function enlarge(face) {
  const { person, device, received, camera_frame, likeness } = face;
  const name = person ?? "Unknown";
  const { dialog, closed } = present(
    name,
    h("img", { class: "crop", src: source(pathOf(face), { whole: true }), alt: name }),
    h("p", {}, `Seen by ${device}, received ${moment(received)}`),
    note(`Camera frame ${count(camera_frame)}. Likeness to the nearest person: ${likeness}.`),
  );
  // The picture may have been erased.
  on("people", () => dialog.close(), closed);
  on("everything", () => dialog.close(), closed);
}

/**
 * A gallery that follows `topic`, and who is enrolled.
 * @param {List<Face>} faces @param {(face: Face) => string | null} title
 * @param {{topic: Topic, signal: AbortSignal, onCount?: (count: number) => void}} options
 */
export function gallery(faces, title, { topic, signal, onCount }) {
  /** @param {Face} face */
  const thumbnail = (face) =>
    h(
      "button",
      { class: "face", "data-key": pathOf(face), onclick: () => enlarge(face) },
      h("img", { src: source(pathOf(face)), alt: "" }),
      h("b", { class: !title(face) && "muted" }, title(face) ?? "Unknown"),
      h("small", { class: "muted" }, moment(face.received)),
    );

  /** @param {Face[]} shown */
  function draw(shown) {
    onCount?.(shown.length);
    return shown.length ? h("div", { class: "gallery" }, shown.map(thumbnail)) : note("None.");
  }

  const list = pager(faces, draw, pathOf);
  // What was erased must go, even from under the pointer.
  watch(signal, ["people"], list.redraw);
  watch(signal, [topic], list.refresh, 2000);
  return list.element;
}
