// Rotating a device's keys, and revoking it.

import { post } from "../api.js";
import { card, fill, h, toast } from "../dom.js";
import { follow } from "../live.js";

const STATES = {
  current: "One key set is accepted.",
  rotating: "Two key sets are accepted. The device has yet to use the new one.",
  rotated: "Two key sets are accepted, and the device uses the new one.",
  revoked: "Nothing more is accepted from this device.",
};

export function mount(page) {
  const { name, base } = page;

  async function saveDeviceFile(response) {
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${name}.json` }).click();
    URL.revokeObjectURL(href);
  }

  function action(label, verb, question, { style, then } = {}) {
    const onclick = () =>
      confirm(question) && post(`${base}/${verb}`).then(then).catch((error) => toast(error.message));
    return h("button", { class: style, onclick }, label);
  }

  const rotate = action("Rotate keys", "rotate", `Make and download new keys for ${name}?`, {
    then: saveDeviceFile,
  });
  const retire = action("Retire old keys", "retire", `Reject frames under the old keys of ${name}?`);
  const revoke = action("Revoke", "revoke", `Accept nothing more from ${name}?`, { style: "bad" });
  const text = h("p", { class: "muted" });

  follow(
    page,
    ({ state, keys }) => {
      const phase = state === "revoked" ? state : keys;
      fill(text, STATES[phase]);
      rotate.hidden = phase !== "current";
      retire.hidden = phase === "current" || phase === "revoked";
      revoke.hidden = phase === "revoked";
    },
    200,
  );
  return card("Keys", text, h("div", { class: "row" }, rotate, retire, revoke));
}
