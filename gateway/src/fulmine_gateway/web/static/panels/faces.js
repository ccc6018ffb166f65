// The faces that a device has sent, newest first. The card stays hidden until there is one.

import { apiUrl } from "../api.js";
import { card, h } from "../dom.js";
import { moment } from "../format.js";
import { follow } from "../live.js";
import { pager } from "../pager.js";

export function mount(page) {
  const faces = `${page.base}/faces`;

  function figure({ path, person, likeness, received }) {
    const name = person ?? "Unknown";
    const href = apiUrl(`${faces}/${path}`, { whole: true });
    return h(
      "figure",
      { title: `Likeness to the nearest person: ${likeness}` },
      h("a", { href }, h("img", { src: apiUrl(`${faces}/${path}`), alt: name })),
      h("figcaption", {}, h("b", { class: !person && "muted" }, name), h("small", { class: "muted" }, moment(received))),
    );
  }

  function gallery(answer) {
    element.hidden &&= answer.faces.length === 0;
    return h("div", { class: "gallery" }, answer.faces.map(figure));
  }

  const list = pager(faces, { limit: 16 }, gallery);
  const hint = h("p", { class: "muted" }, "To name a face, ", h("a", { href: "#/people" }, "enrol the person"), ".");
  const element = card("Faces", list.element, hint);
  element.classList.add("wide");
  element.hidden = true;
  follow(page, list.refresh, 1000);
  return element;
}
