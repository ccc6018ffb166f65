// The EEG of the stream in the address, or else of the latest stream that has any.

import { get } from "../api.js";
import { h } from "../dom.js";
import { Viewer } from "../eeg/viewer.js";
import { follow } from "../live.js";

export function mount(page) {
  const element = h("section", { class: "card wide", "aria-label": "EEG", hidden: "" });
  const chosen = page.query.get("stream")?.match(/^[0-9a-f]{16}$/)?.[0];
  let viewer = null;

  async function latest() {
    const { streams } = await get(`${page.base}/streams`, { limit: 10 });
    return streams.find(({ has_eeg }) => has_eeg)?.stream;
  }

  async function refresh() {
    const stream = chosen ?? (await latest());
    if (!stream) return;
    const path = `${page.base}/streams/${stream}`;
    const outline = await get(`${path}/eeg`);
    if (viewer?.path !== path) {
      viewer?.close();
      viewer = new Viewer(path, outline, Number.parseFloat(page.query.get("t")));
      element.replaceChildren(...viewer.elements);
      element.hidden = false;
    }
    if (page.signal.aborted) viewer.close();
    else viewer.update(outline);
  }

  page.signal.addEventListener("abort", () => viewer?.close());
  follow(page, refresh, 200);
  return element;
}
