// The faces that a device has sent, newest first.

import { h, latentCard, note } from "../dom.js";
import { gallery } from "../gallery.js";
import { remote } from "../pager.js";

/** @import { DevicePage } from "../views/device.js" */

/** @param {DevicePage} page */
export function mount({ base, signal }) {
  const faces = remote(`${base}/faces`, { limit: 16 }, (/** @type {Api.FacePage} */ p) => p.faces);
  const onCount = (/** @type {number} */ count) => {
    element.hidden &&= count === 0;
  };
  const list = gallery(faces, ({ person }) => person, { topic: base, signal, onCount });
  const hint = note("To name a face, ", h("a", { href: "#/people" }, "enrol the person"), ".");
  const element = latentCard("Faces", list, hint);
  return element;
}
