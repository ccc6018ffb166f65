// Numbers and times as people read them.

export const count = (value) => value.toLocaleString("en-US");

/** A time, with its date unless that is today's. */
export function moment(iso) {
  const time = new Date(iso);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString([], { dateStyle: isToday ? undefined : "medium", timeStyle: "medium" });
}

/** Seconds into a recording, as m:ss or h:mm:ss. */
export function clock(seconds) {
  const whole = Math.max(Math.floor(seconds), 0);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const pad = (value) => String(value).padStart(2, "0");
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

export function ago(iso) {
  if (!iso) return "never";
  const seconds = (Date.now() - new Date(iso)) / 1000;
  for (const [unit, length] of [["d", 86400], ["h", 3600], ["min", 60]]) {
    if (seconds >= length) return `${Math.floor(seconds / length)} ${unit} ago`;
  }
  return "just now";
}

const NAMES = new Map([
  ["baremetal", "Bare metal"],
  ["zephyr", "Zephyr"],
  ["renode", "Renode"],
  ["qemu", "QEMU"],
]);

/** An OS or an emulator under its usual spelling. */
export const product = (name) => NAMES.get(name) ?? name ?? "";

export const versions = (status) =>
  [status?.image_version || status?.version, status?.model_version && `model ${status.model_version}`]
    .filter(Boolean)
    .join(", ");

export const firmware = (status) => `${status?.name ?? ""} ${versions(status)}`.trim();
