// This browser's half of the login: a key that its windows share, and without which the cookie
// opens nothing. Forgetting it logs them all out, whether or not the gateway answers.

const ITEM = "fulmine-login";
const RETRY_MS = 3000;

export const KEY_HEADER = "x-fulmine-dashboard";

const fresh = () => crypto.getRandomValues(new BigUint64Array(3)).join("-");

export const key = localStorage.getItem(ITEM) ?? fresh();
localStorage.setItem(ITEM, key);

const ending = new AbortController();

/** Aborted when this window is logged out. */
export const loggedIn = ending.signal;

export function logOut() {
  localStorage.removeItem(ITEM);
  leave();
}

async function leave() {
  if (loggedIn.aborted) return;
  ending.abort();
  // A key in the storage is from a new login, which must not be ended.
  while (localStorage.getItem(ITEM) === null) {
    const headers = { [KEY_HEADER]: key };
    const signal = AbortSignal.timeout(RETRY_MS);
    const answer = await fetch("logout", { method: "POST", headers, signal }).catch(() => null);
    if (answer?.ok || answer?.status === 401) break;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  location.reload();
}

addEventListener("storage", () => localStorage.getItem(ITEM) === key || leave());
