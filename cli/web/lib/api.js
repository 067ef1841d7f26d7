// Talking to the server. The token stays in this module's memory.

/** @typedef {any} Manifest A manifest or a part of one, which the server has validated. */
/** @typedef {Record<string, string | number | null | undefined>} Query */

export class Refusal extends Error {
  /** @param {{code: string, error: string, proposed?: import("./types.js").Change, digest?: string}} answer */
  constructor(answer) {
    super(answer.error);
    this.code = answer.code;
    this.proposed = answer.proposed;
    this.digest = answer.digest;
  }
}

/** What the server shows. */
export const viewer = {
  /** @type {"project" | "bundle" | "folder"} */
  mode: "folder",
  root: "",
  /** @type {import("./types.js").Binding[]} */
  bindings: [],
};

let token = "";

export const mayWrite = () => token !== "";

/**
 * A path whose interpolated parts are escaped. Dots are too, so that none looks like a file's extension.
 * @param {TemplateStringsArray} fixed
 * @param {(string | number)[]} parts
 */
export function path(fixed, ...parts) {
  return String.raw(fixed, ...parts.map((part) => encodeURIComponent(part).replaceAll(".", "%2E")));
}

/** @param {string} address @param {Query} query */
export function withQuery(address, query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `${address}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : address;
}

/** @param {string} route @param {RequestInit} [request] @returns {Promise<Manifest>} */
async function ask(route, request) {
  const response = await fetch(`/api/${route}`, request).catch(() => {
    throw new Refusal({ code: "offline", error: "The viewer's server does not answer. Run `frontend-observer view` again." });
  });
  const answer = await response.json();
  if (!answer.ok) throw new Refusal(answer);
  return answer;
}

/** @param {string} route @param {Query} [query] */
export const get = (route, query = {}) => ask(withQuery(route, query));

/** @param {string} route @param {object} [body] */
export function post(route, body = {}) {
  const headers = { "content-type": "application/json", "x-frontend-observer-authoring-token": token };
  return ask(route, { method: "POST", headers, body: JSON.stringify(body) });
}

/** @param {string} code */
export async function signIn(code) {
  ({ token } = await post("authoring/session", { code }));
}

/** @param {string} digest */
export const picture = (digest) => `/api/pictures/${digest}`;

/** @param {string} handle @param {string} role */
export const media = (handle, role) => path`/api/media/${handle}/${role}`;
