// Alerts, wherever they are shown.

import { actionButton } from "./action.js";
import { send } from "./api.js";
import { badge, h, muted, table } from "./dom.js";
import { moment, offset, some } from "./format.js";
import { announce, watch } from "./live.js";
import { pager, remote } from "./pager.js";

/** @import { Query } from "./api.js" */
/** @import { Columns } from "./dom.js" */

/** @param {Api.Alert} alert */
export const kindOf = ({ kind, synthetic }) => (synthetic ? `synthetic ${kind}` : kind);

/** A run at full speed has no clock times. @param {Api.Alert} alert */
export const alertLink = ({ device, stream, t_s, onset }) =>
  h(
    "a",
    { href: `#/devices/${device}?stream=${stream}&t=${t_s}` },
    `${device} at ${onset ? moment(onset) : `${offset(t_s)} of its recording`}`,
  );

/** @param {Api.Alert[]} alerts */
export const acknowledgeButton = (alerts, label = "Acknowledge") =>
  actionButton(label, async () => {
    await send("POST", "alerts/acknowledge", { query: { id: alerts.map(({ id }) => id) } });
    announce("alerts");
    return `Acknowledged ${some(alerts.length, "alert")}.`;
  });

/** @param {Api.Alert} alert */
const seen = (alert) =>
  alert.acknowledged ? muted(moment(alert.acknowledged)) : acknowledgeButton([alert]);

/** @type {Columns<Api.Alert>} */
const COLUMNS = [
  ["Alert", (alert) => [badge(alert.kind, kindOf(alert)), " ", alertLink(alert)], "loose"],
  ["Received", ({ created }) => moment(created), "optional"],
  ["Webhook", ({ delivered }) => (delivered ? "delivered" : "not sent"), "optional"],
  ["Acknowledged", seen, "number"],
];

/** @param {Api.Alert} alert */
const idOf = ({ id }) => id;

/** @param {Api.Alert[]} alerts */
function draw(alerts) {
  const open = alerts.filter(({ acknowledged }) => !acknowledged);
  return [
    table(COLUMNS, alerts, "No alerts.", idOf),
    open.length > 1 && acknowledgeButton(open, `Acknowledge these ${open.length}`),
  ];
}

/** A live list. @param {Query} query @param {AbortSignal} signal */
export function alertList(query, signal) {
  const alerts = remote("alerts", query, (/** @type {Api.AlertPage} */ page) => page.alerts);
  const list = pager({ ...alerts, cursorAt: ({ id }) => String(id + 1) }, draw, idOf);
  watch(signal, ["alerts"], list.refresh);
  return list.element;
}
