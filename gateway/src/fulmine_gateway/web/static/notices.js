// What every page says at its top: the connection, trouble, and alerts that nobody has seen.

import { acknowledgeButton, alertLink, kindOf } from "./alerts.js";
import { get } from "./api.js";
import { fill, h, part } from "./dom.js";
import { moment } from "./format.js";
import { gateway, on, watch } from "./live.js";
import { loggedIn } from "./login.js";

const MOST_COUNTED = 99;

let [subject, openAlerts] = ["Fulmine", ""];

export function setTitle(text = subject) {
  subject = text;
  document.title = openAlerts ? `(${openAlerts}) ${subject}` : subject;
}

function drawGateway() {
  const { state, heard, obstacle, faults } = gateway;
  part("connection").textContent = part("connection").dataset.state = state;
  part("view").classList.toggle("stale", state === "no answer");
  const [fault] = faults.values();
  let trouble = fault && `This page is not up to date. ${fault}`;
  if (state === "no answer") {
    trouble = heard
      ? `No answer from the gateway since ${moment(heard)}. This page is from then.`
      : "No answer from the gateway.";
  }
  const texts = [obstacle && `Frames cannot be stored: ${obstacle}`, trouble].filter(Boolean);
  fill(
    part("trouble"),
    texts.map((text) => h("p", { class: "banner", role: "alert" }, text)),
  );
}

async function drawAlerts() {
  /** @type {Api.AlertPage} */
  const { alerts, next } = await get("alerts", { acknowledged: false, limit: MOST_COUNTED });
  const [newest] = alerts;
  openAlerts = newest ? `${alerts.length}${next ? "+" : ""}` : "";
  setTitle();
  fill(
    part("alarm"),
    newest &&
      h(
        "div",
        { class: "banner row", "data-key": newest.id },
        h("span", {}, `${kindOf(newest)}: `, alertLink(newest)),
        acknowledgeButton([newest]),
        alerts.length > 1 && h("a", { href: "#/alerts?open" }, `All ${openAlerts} open`),
      ),
  );
}

export function showNotices() {
  on("gateway", drawGateway, loggedIn);
  drawGateway();
  watch(loggedIn, ["alerts"], drawAlerts);
}
