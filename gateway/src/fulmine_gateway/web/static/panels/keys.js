// Rotating a device's keys, revoking it, and taking it back.

import { actionButton } from "../action.js";
import { call, send } from "../api.js";
import { ask } from "../dialog.js";
import { card, fill, h, note } from "../dom.js";
import { some } from "../format.js";
import { watch } from "../live.js";

/** @import { DevicePage } from "../views/device.js" */

const PHASES = {
  current: "One key set is accepted.",
  rotating: "Two key sets are accepted. Restart the node with its new file, then retire the old.",
  rotated: "Two key sets are accepted, and the device uses the new one.",
  revoked: "Nothing more is accepted from this device. Enrol it again to give it new keys.",
  damaged: "Its file in the state folder cannot be read. The gateway's log has the cause.",
};

/** @param {DevicePage} page */
export function mount({ name, base, signal, summary }) {
  /** @param {string} verb */
  async function issueKeys(verb) {
    const href = URL.createObjectURL(await call("POST", `${base}/${verb}`, {}, (r) => r.blob()));
    h("a", { href, download: `${name}.json` }).click();
    URL.revokeObjectURL(href);
    return `The new keys are in ${name}.json. Start the node with that file.`;
  }

  async function rotate() {
    const effect = note("You get a new device file. The old keys work until you retire them.");
    if (await ask(`Make new keys for ${name}?`, [effect], { verb: "Rotate" })) {
      return issueKeys("rotate");
    }
  }

  function mayRetire() {
    const { keys, last_seen, status } = summary();
    if (keys === "rotating" && last_seen) {
      const harm = note(
        "Retiring them cuts it off, and the frames in its outbox are lost. Unless the keys have ",
        "leaked, first restart it with its new file.",
      );
      return ask(`${name} still uses its old keys`, [harm], { verb: "Cut it off", word: name });
    }
    const pending = status?.pending ?? 0;
    const effect = note(
      "Frames under the old keys are then rejected.",
      pending > 0 && ` At its last status, ${some(pending, "frame")} waited in its outbox.`,
    );
    return ask(`Retire the old keys of ${name}?`, [effect], { verb: "Retire" });
  }

  async function retire() {
    if (!(await mayRetire())) return;
    await send("POST", `${base}/retire`);
    return `Only the newest keys of ${name} are accepted now.`;
  }

  async function revoke() {
    const harm = note(
      "It is cut off, and its keys never work again. Its stored data stays, and you can enrol it ",
      "again with new keys.",
    );
    if (!(await ask(`Revoke ${name}?`, [harm], { verb: "Revoke", word: name }))) return;
    await send("POST", `${base}/revoke`);
    return `Revoked ${name}.`;
  }

  const content = h("div", { class: "stack" });
  watch(signal, [base], () => {
    const { state, keys } = summary();
    const phase = state === "revoked" || state === "damaged" ? state : keys;
    const buttons = [
      phase === "current" && actionButton("Rotate keys", rotate),
      (phase === "rotating" || phase === "rotated") && actionButton("Retire old keys", retire),
      phase === "revoked" && actionButton("Enrol again", () => issueKeys("enrol")),
      phase === keys && actionButton("Revoke", revoke, { class: "bad" }),
    ];
    fill(content, note(PHASES[phase]), h("div", { class: "row" }, buttons));
  });
  return card("Keys", content);
}
