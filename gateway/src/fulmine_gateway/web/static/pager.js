// One page of a list from the API, with buttons to the pages around it.

import { get } from "./api.js";
import { fill, h, toast } from "./dom.js";

/** `render(page)` draws an answer. Call `refresh` to load the current page. */
export function pager(path, query, render) {
  const cursors = [null];
  let next = null;
  const content = h("div");
  const turn = (change) => () => {
    change();
    back.hidden = on.hidden = true;
    refresh().catch((error) => toast(error.message));
  };
  const back = h("button", { hidden: "", onclick: turn(() => cursors.pop()) }, "Newer");
  const on = h("button", { hidden: "", onclick: turn(() => cursors.push(next)) }, "Older");

  async function refresh() {
    const cursor = cursors.at(-1);
    const page = await get(path, { ...query, cursor });
    const drawn = await render(page);
    if (cursor !== cursors.at(-1)) return page;
    next = page.next;
    back.hidden = cursors.length === 1;
    on.hidden = next === null;
    fill(content, drawn);
    return page;
  }
  return { element: h("div", {}, content, h("div", { class: "row" }, back, on)), refresh };
}
