// The one live connection. Its events only say what to read again, and after any break everything
// is read again, so nothing can be missed.

import { abandonCalls, explain, Failure, get, parse, source } from "./api.js";
import { loggedIn } from "./login.js";

const SILENCE_MS = 10_000; // the gateway beats every second
const REDIAL_MS = 25_000;
const RETRY_MS = 2000;
const HIDDEN_MS = 15_000;

/** @type {Map<string, Api.Summary>} */
export const fleet = new Map();

export const gateway = {
  /** @type {"connecting" | "connected" | "no answer"} */
  state: "connecting",
  /** When it was last heard, by this browser's clock. */
  heard: 0,
  /** How far its clock is ahead of this browser's. */
  aheadMs: 0,
  /** Why it cannot store frames. */
  obstacle: "",
  /** @type {Map<unknown, string>} Why parts of the page are not up to date. */
  faults: new Map(),
};

/**
 * `gateway` is the object above; `devices` is any of them, and `devices/NAME` is one.
 * @typedef {"gateway" | "beat" | "alerts" | "people" | "devices" | `devices/${string}`} Topic
 */
const topics = new EventTarget();

/** @param {Topic | "everything"} topic */
export const announce = (topic) => topics.dispatchEvent(new Event(topic));

/** @param {Topic | "everything"} topic @param {() => void} listener @param {AbortSignal} signal */
export const on = (topic, listener, signal) => topics.addEventListener(topic, listener, { signal });

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Run `work` now, and again when a topic is announced or the connection returns. It never runs
 * twice at once, nor within `pauseMs` of its last run. A failure is shown until a run succeeds.
 * Gives a way to run it at will.
 * @param {AbortSignal} signal @param {Topic[]} subjects @param {() => unknown} work
 */
export function watch(signal, subjects, work, pauseMs = 200) {
  let isBusy = false;
  let isWanted = false;
  const setFault = (text = "") => {
    if (text === (gateway.faults.get(work) ?? "")) return;
    if (text) gateway.faults.set(work, text);
    else gateway.faults.delete(work);
    announce("gateway");
  };

  async function run() {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    await Promise.resolve(); // the caller finishes building first
    while (isWanted && !signal.aborted) {
      isWanted = false;
      try {
        await work();
        setFault();
        await sleep(pauseMs);
      } catch (error) {
        if (!(error instanceof Failure)) reportError(error);
        else if (error.isPassing) isWanted = true;
        if (!signal.aborted) setFault(explain(error));
        await sleep(RETRY_MS);
      }
    }
    isBusy = false;
  }

  for (const topic of subjects) on(topic, run, signal);
  on("everything", run, signal);
  signal.addEventListener("abort", () => setFault());
  run();
  return run;
}

/** @param {typeof gateway.state} state */
function become(state) {
  if (gateway.state === state) return;
  gateway.state = state;
  announce("gateway");
  if (state === "connected") announce("everything");
}

/** @type {EventSource | undefined} */
let events;
/** @type {number[]} */
let timers = [];
let attempt = 0;

function hangUp() {
  attempt += 1;
  events?.close();
  timers.forEach(clearTimeout);
}

/** A late beat is shown at once, but may still come. Much later, the connection is given up. */
function expectBeat() {
  timers.forEach(clearTimeout);
  const giveUp = () => {
    abandonCalls();
    connect();
  };
  timers = [setTimeout(become, SILENCE_MS, "no answer"), setTimeout(giveUp, REDIAL_MS)];
}

export async function connect() {
  hangUp();
  if (document.hidden || loggedIn.aborted) return become("connecting");
  const mine = attempt;
  const fail = () => {
    if (mine !== attempt) return;
    hangUp();
    become("no answer");
    timers = [setTimeout(connect, RETRY_MS)];
  };
  expectBeat();
  // An event source cannot tell a refused login from any other failure; a plain call can.
  await get("devices", { limit: 1 }).catch((error) => error.status || fail());
  if (mine === attempt) listen().onerror = fail;
}

function listen() {
  events = new EventSource(source("events"));
  let isFirst = true;
  gateway.obstacle = "";
  /** @param {string} name @param {(content: any) => void} take */
  const handle = (name, take) => events?.addEventListener(name, ({ data }) => take(parse(data)));

  handle("devices", (/** @type {Api.Summary[]} */ changed) => {
    if (isFirst) fleet.clear();
    isFirst = false;
    for (const summary of changed) fleet.set(summary.device, summary);
    for (const { device } of changed) announce(`devices/${device}`);
    announce("devices");
  });
  handle("changed", (/** @type {Topic[]} */ lists) => lists.forEach(announce));
  handle("storage", ({ reason }) => {
    gateway.obstacle = reason ?? "";
    announce("gateway");
  });
  handle("beat", ({ time }) => {
    gateway.heard = Date.now();
    gateway.aheadMs = Date.parse(time) - gateway.heard;
    expectBeat();
    become("connected");
    announce("beat");
  });
  return events;
}

// A browser has six connections to a host, so a tab that nobody sees gives its own back. It still
// asks for alerts, which its title shows.
document.addEventListener("visibilitychange", connect);
setInterval(() => document.hidden && announce("alerts"), HIDDEN_MS);
addEventListener("online", connect);
loggedIn.addEventListener("abort", hangUp);
