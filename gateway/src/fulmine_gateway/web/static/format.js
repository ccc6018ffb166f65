// Numbers and times as people read them.

/** @param {number | bigint} value */
export const count = (value) => value.toLocaleString("en-US");

/** As in "1 frame" and "2 frames". @param {number} number @param {string} noun */
export const some = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Three significant digits. @param {number} value */
export const figure = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

const TIME = new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" });
const DATE = new Intl.DateTimeFormat([], { dateStyle: "medium" });

/** @param {number} milliseconds */
export const timeOfDay = (milliseconds) => TIME.format(milliseconds);

/** A clock time, with its date unless that is today's. @param {string | number} when */
export function moment(when) {
  const time = new Date(when);
  const isToday = time.toDateString() === new Date().toDateString();
  return `${isToday ? "" : `${DATE.format(time)}, `}${TIME.format(time)}`;
}

/** A place in a recording, as m:ss or h:mm:ss. @param {number} seconds */
export function offset(seconds) {
  const whole = Math.max(Math.floor(seconds), 0);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (/** @type {number} */ value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

const UNITS = Object.entries({ years: 365.25 * 86400, days: 86400, h: 3600, min: 60 });

/** @param {number} seconds @param {(value: number) => number | string} [round] */
export function duration(seconds, round = Math.floor) {
  const [unit, length] = UNITS.find(([, length]) => seconds >= 2 * length) ?? ["s", 1];
  return `${round(seconds / length)} ${unit}`;
}

/** A stream by the start of its name. @param {string} stream */
export const short = (stream) => stream.slice(0, 8);

const NAMES = new Map([
  ["baremetal", "Bare metal"],
  ["zephyr", "Zephyr"],
  ["renode", "Renode"],
  ["qemu", "QEMU"],
]);

/** An OS or an emulator under its usual spelling. */
export const product = (name = "") => NAMES.get(name) ?? name;

/** @param {Api.Status | null} [status] */
export function firmware(status) {
  const model = status?.model_version && `model ${status.model_version}`;
  const versions = [status?.image_version || status?.version, model].filter(Boolean);
  return `${status?.name ?? ""} ${versions.join(", ")}`.trim();
}
