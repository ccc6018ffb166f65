// Frames that the gateway does not interpret, to download.

import { apiUrl } from "../api.js";
import { card, h, table } from "../dom.js";
import { count, moment } from "../format.js";
import { follow } from "../live.js";
import { pager } from "../pager.js";

export function mount(page) {
  const frames = `${page.base}/frames`;
  const columns = [
    ["Received", ({ received }) => moment(received)],
    ["Number", ({ sequence }) => `${sequence}`, "number"],
    ["Kind", ({ kind }) => kind, "number optional"],
    ["Bytes", ({ length }) => count(length), "number"],
    ["", ({ path }) => h("a", { href: apiUrl(`${frames}/${path}`) }, "Download"), "number"],
  ];
  const query = { opaque: true, order: "newest", limit: 5 };
  const list = pager(frames, query, (answer) => table(columns, answer.frames, "None has arrived."));
  follow(page, list.refresh);
  return card("Opaque frames", list.element);
}
