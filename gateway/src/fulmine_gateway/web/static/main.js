// Chooses the view for the address's #fragment.

import { clearOutcome } from "./action.js";
import { fill, h, note, part } from "./dom.js";
import { connect, fleet, on } from "./live.js";
import { loggedIn, logOut } from "./login.js";
import { setTitle, showNotices } from "./notices.js";
import * as alerts from "./views/alerts.js";
import * as device from "./views/device.js";
import * as fleetView from "./views/fleet.js";
import * as people from "./views/people.js";
import * as person from "./views/person.js";
import * as updates from "./views/updates.js";

/**
 * @typedef {object} Visit
 * @property {string} name what the view's `path` has captured
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal aborted when the visitor leaves
 */

/**
 * `tab` is the text and the address of its link in the top bar.
 * @typedef {{path: RegExp, tab?: string[], mount: (visit: Visit) => Node[]}} View
 */

/** @type {View[]} */
const VIEWS = [fleetView, alerts, people, updates, device, person];

let leaving = new AbortController();

function show() {
  leaving.abort();
  leaving = new AbortController();
  const [path = "", query] = (location.hash.slice(1) || "/").split("?");
  const view = VIEWS.find((candidate) => candidate.path.test(path));
  // Unlike decodeURIComponent, this takes a stray percent sign.
  const captured = (view && path.match(view.path)?.[1]) ?? "";
  const name = new URLSearchParams(`name=${captured}`).get("name") ?? "";
  const tabs = VIEWS.map(
    ({ tab }) =>
      tab && h("a", { href: tab[1], "aria-current": tab === view?.tab && "page" }, tab[0]),
  );
  fill(part("nav"), tabs);
  setTitle([name || view?.tab?.[0], "Fulmine"].filter(Boolean).join(" · "));
  const elements = view?.mount({ name, query: new URLSearchParams(query), signal: leaving.signal });
  part("view").replaceChildren(...(elements ?? [note("There is no such page.")]));
}

function arrive() {
  clearOutcome();
  show();
  scrollTo(0, 0);
  part("view").focus({ preventScroll: true });
}

const starting = new AbortController();

function start() {
  starting.abort();
  // With one device, as in the demo, its page is what the visitor came for.
  if (!location.hash && fleet.size === 1) {
    history.replaceState(null, "", `#/devices/${[...fleet.keys()][0]}`);
  }
  addEventListener("hashchange", arrive, { signal: loggedIn });
  // A link to where the visitor already is changes no address, but must lead there afresh.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.href === location.href) arrive();
  });
  show();
}

loggedIn.addEventListener("abort", () => {
  leaving.abort();
  document.title = "Logged out · Fulmine";
  const later = "The gateway ends the login as soon as it answers.";
  document.body.replaceChildren(h("main", {}, h("h1", {}, "Logged out"), note(later)));
});
part("logout").addEventListener("click", logOut);
on("everything", start, starting.signal);
showNotices();
connect();
