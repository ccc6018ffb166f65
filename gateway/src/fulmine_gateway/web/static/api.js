// Calls to the gateway. Paths are relative, so the dashboard also works behind a path prefix.

export const apiUrl = (path, query = {}) => {
  const given = Object.entries({ ...query, login: 1 }).filter(([, value]) => value != null);
  return `api/v1/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
};

export async function request(url, options = {}) {
  const response = await fetch(url, { ...options, headers: { "x-fulmine-dashboard": "1" } });
  if (response.status === 401) location.reload(); // shows the login form
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({}));
    throw new Error(typeof detail === "string" ? detail : `The gateway answered ${response.status}`);
  }
  return response;
}

/** Counters and sequence numbers can be too large for a double. */
export const parse = (text) =>
  JSON.parse(text, (_, value, context) =>
    value > Number.MAX_SAFE_INTEGER && /^\d+$/.test(context?.source) ? BigInt(context.source) : value,
  );

export const get = async (path, query) => parse(await (await request(apiUrl(path, query))).text());

export const post = (path, body) => request(apiUrl(path), { method: "POST", body });
