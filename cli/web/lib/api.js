// Talking to the server. What signs this browser in is in its local storage, which no other port can read.

/** @typedef {any} Manifest A manifest or a part of one, which the server has validated. */
/** @typedef {Record<string, string | number | null | undefined>} Query */

export class Refusal extends Error {
  /** @param {{code: string, error: string, field?: string, index?: number, problem?: string, proposed?: import("./types.js").Change, digest?: string}} answer */
  constructor(answer) {
    super(answer.error);
    this.code = answer.code;
    /** The field at fault, the place in its list, and the problem without either. */
    this.field = answer.field;
    this.index = answer.index;
    this.problem = answer.problem;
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

/** What the server has said of the manifests on this screen that do not match the log. @type {Set<string>} */
export const doubts = new Set();

export const mayWrite = () => viewer.mode === "project";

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
  const headers = { "content-type": "application/json", "x-frontend-observer-authoring-token": localStorage.token ?? "" };
  const response = await fetch(`/api/${route}`, { ...request, headers }).catch(() => {
    throw new Refusal({ code: "offline", error: "The viewer's server does not answer. Run `frontend-observer view` again." });
  });
  const answer = await response.json();
  if (!answer.ok) throw new Refusal(answer);
  if (answer.doubt) doubts.add(answer.doubt);
  return answer;
}

/** @param {string} route @param {Query} [query] */
export const get = (route, query = {}) => ask(withQuery(route, query));

/** @param {string} route @param {object} [body] */
export const post = (route, body = {}) => ask(route, { method: "POST", body: JSON.stringify(body) });

/** @param {string} code */
export async function signIn(code) {
  const { key, token } = await post("authoring/session", { code });
  Object.assign(localStorage, { readKey: key, token });
}

/** The address of a picture or a download. @param {string} route @param {Query} [query] */
export const file = (route, query = {}) => withQuery(`/api/${route}`, { ...query, key: localStorage.readKey });

/** @param {string} digest */
export const picture = (digest) => file(`pictures/${digest}`);

/** @param {string} handle @param {string} role */
export const media = (handle, role) => file(path`media/${handle}/${role}`);
