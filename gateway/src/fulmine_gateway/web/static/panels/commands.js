// Sending a command to a node's application, and what became of the earlier ones.

import { actionForm } from "../action.js";
import { Failure, send } from "../api.js";
import { badge, card, field, h, muted, note, table } from "../dom.js";
import { count, moment } from "../format.js";
import { watch } from "../live.js";
import { pager, remote } from "../pager.js";

/** @import { Columns } from "../dom.js" */
/** @import { DevicePage } from "../views/device.js" */

/** @type {Record<Api.Command["state"], string>} */
const MEANINGS = {
  waiting: "",
  taken: "",
  refused: ": its application takes no commands",
  unknown: ": it may have run, and is not sent again",
};

/** @param {Api.Command} command */
const outcome = ({ state, settled }) => [
  badge(state),
  settled && [" ", muted(`at ${moment(settled)}${MEANINGS[state]}`)],
];

/** @type {Columns<Api.Command>} */
const COLUMNS = [
  ["Sent", ({ created }) => moment(created)],
  ["Kind", ({ kind }) => kind, "number"],
  ["Bytes", ({ size }) => count(size), "number optional"],
  ["State", outcome],
];

/** @param {string} text */
function fromHex(text) {
  if (!/^\s*([0-9a-f]{2}\s*)*$/i.test(text)) {
    throw new Failure("Hex has two digits for each byte, as in 01 ff");
  }
  return Uint8Array.from(text.match(/\S\S/g) ?? [], (pair) => Number.parseInt(pair, 16));
}

/** @param {DevicePage} page */
export function mount({ name, base, signal, summary }) {
  const kind = h("input", { type: "number", required: "", min: 160, max: 255, value: 160 });
  const text = h("input", { autocapitalize: "off", spellcheck: "false" });
  const file = h("input", { type: "file" });
  const [typed, chosen] = [field("Body", text), field("File", file)];

  function onchange() {
    typed.hidden = form.value === "File";
    file.required = typed.hidden;
    chosen.hidden = !typed.hidden;
  }
  const forms = ["Text", "Hex", "File"].map((label) => h("option", {}, label));
  const form = h("select", { onchange }, forms);
  onchange();

  async function submit() {
    const written = form.value === "Hex" ? fromHex(text.value) : text.value;
    const body = typed.hidden ? file.files?.[0] : written;
    await send("POST", `${base}/commands`, { query: { kind: kind.value }, body });
    text.value = file.value = "";
    return `Queued the command for ${name}.`;
  }

  const list = pager(
    remote(`${base}/commands`, { limit: 5 }, (/** @type {Api.CommandPage} */ p) => p.commands),
    (commands) => table(COLUMNS, commands, "None was sent."),
  );
  const deaf = note("Its application has no handler for commands, and refuses them.");
  function refresh() {
    deaf.hidden = summary().status?.takes_commands !== false;
    return list.refresh();
  }
  watch(signal, [base], refresh, 1000);
  const fields = [field("Kind", kind), field("As", form), typed, chosen];
  return card("Commands", list.element, deaf, actionForm("Send", submit, fields));
}
