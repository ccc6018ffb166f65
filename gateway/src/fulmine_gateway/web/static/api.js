// Calls to the gateway. Paths are relative, so the dashboard also works behind a path prefix.

import { KEY_HEADER, key, loggedIn } from "./login.js";

/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | Value[]>} Query */

const READ_MS = 120_000;

/** A call that failed, with a sentence for the operator. */
export class Failure extends Error {
  /** @param {string} message @param {number} [status] none if the gateway gave no answer */
  constructor(message, status) {
    super(message);
    this.status = status;
    /** The same call may work later. */
    this.isPassing = status === undefined || status >= 500;
  }
}

let waiting = new AbortController();

/** Fail every call that is under way. */
export function abandonCalls() {
  waiting.abort();
  waiting = new AbortController();
}

/** @param {string} path @param {Query} query */
function address(path, query) {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value != null) search.append(name, String(value));
  }
  return `api/v1/${path}${search.size ? `?${search}` : ""}`;
}

/**
 * An address for the browser itself to load, such as an image's.
 * @param {string} path @param {Query} [query]
 */
export const source = (path, query) => address(path, { ...query, login: key });

/** @param {Response} response */
async function refusal(response) {
  const { status } = response;
  const { detail } = await response.json().catch(() => ({}));
  if (Array.isArray(detail)) {
    const faults = detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg.toLowerCase()}`);
    return new Failure(faults.join("; "), status);
  }
  // For a route that it lacks, the framework only repeats the status's name.
  if (status === 405 || detail === "Not Found") {
    return new Failure("the gateway has no such function; reload the page", status);
  }
  return new Failure(detail ?? `the gateway could not do it (status ${status})`, status);
}

/**
 * @template T
 * @param {string} method @param {string} path
 * @param {{query?: Query, body?: BodyInit}} request
 * @param {(response: Response) => Promise<T>} read
 */
export async function call(method, path, { query = {}, body }, read) {
  const isRead = method === "GET";
  const limits = isRead ? [AbortSignal.timeout(READ_MS)] : [];
  const signal = AbortSignal.any([loggedIn, waiting.signal, ...limits]);
  try {
    const headers = { [KEY_HEADER]: key };
    const response = await fetch(address(path, query), { method, body, headers, signal });
    if (response.status === 401) location.reload(); // shows the login form
    if (!response.ok) throw await refusal(response);
    return await read(response);
  } catch (error) {
    if (error instanceof Failure) throw error;
    const doubt = isRead ? "" : ", so this may not have been done";
    throw new Failure(`the gateway did not answer${doubt}`);
  }
}

/**
 * Counters and sequence numbers can be too large for a double.
 * @param {string} text
 */
export const parse = (text) =>
  JSON.parse(text, (_, value, /** @type {{source?: string}} */ { source = "" } = {}) =>
    value > Number.MAX_SAFE_INTEGER && /^\d+$/.test(source) ? BigInt(source) : value,
  );

/** @param {Response} response */
const content = async (response) => parse((await response.text()) || "null");

/** @param {string} path @param {Query} [query] */
export const get = (path, query) => call("GET", path, { query }, content);

/** @param {string} method @param {string} path @param {{query?: Query, body?: BodyInit}} [request] */
export const send = (method, path, request = {}) => call(method, path, request, content);

/**
 * What went wrong, as a sentence. It may begin with a name, whose case must stay.
 * @param {unknown} error
 */
export const explain = (error) =>
  String(error instanceof Error ? error.message : error)
    .replace(/^(?=(?:the|that|this|no|nobody|an?|version|stopped by|replaced by) )./, (letter) =>
      letter.toUpperCase(),
    )
    .replace(/[^.?]$/, "$&.");
