// The public API. Paths are given without `v1/`.

import { credentials, refused } from "../account/session.js";
import { parse, stringify } from "./json.js";
import { language, t } from "./words.js";

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 where no server was reached @param {Headers} [headers] */
  constructor(message, status, headers) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

/**
 * @typedef {object} Options
 * @property {string} [method] by default POST with a body, and GET without
 * @property {unknown} [body] a FormData, a file, or what is sent as JSON
 * @property {Query | URLSearchParams} [query]
 * @property {Record<string, string>} [headers]
 * @property {string} [token] a read-only token, in place of the reader's own credentials
 * @property {AbortSignal} [signal]
 * @property {RequestCache} [cache]
 */

/** @param {Query | URLSearchParams} query */
export function search(query) {
  const given = query instanceof URLSearchParams ? [...query] : Object.entries(query);
  const text = new URLSearchParams(given.flatMap(([name, value]) => (value == null ? [] : [[name, `${value}`]])));
  return text.size ? `?${text}` : "";
}

/** The response, if it is a success. @param {string} path @param {Options} [options] */
export async function request(path, { method, body, query = {}, headers, token, signal, cache } = {}) {
  const json = body !== undefined && !(body instanceof FormData || body instanceof Blob);
  const response = await fetch(`v1/${path}${search(query)}`, {
    method: method ?? (body === undefined ? "GET" : "POST"),
    body: json ? stringify(body) : body,
    headers: {
      "X-DSStar-Way": "page",
      "Accept-Language": language.value,
      ...(json && { "Content-Type": "application/json" }),
      ...(token ? { Authorization: `Bearer ${token}` } : await credentials()),
      ...headers,
    },
    credentials: token ? "omit" : "same-origin",
    keepalive: method === "DELETE", // one that waited for its undo may be sent as the tab closes
    signal,
    cache,
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(t("page-unreachable"), 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && !token) refused();
  const { detail } = await response.json().catch(() => ({}));
  throw new ApiError(detail ?? t("page-server-error", { status: response.status }), response.status, response.headers);
}

/** @param {string} path @param {Options} [options] @returns {Promise<any>} */
export const call = async (path, options) => parse((await (await request(path, options)).text()) || "null");

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] */
export const get = (path, query, signal) => call(path, { query, signal });
/** @param {string} path @param {unknown} [body] @param {Query} [query] */
export const post = (path, body, query) => call(path, { method: "POST", body, query });
/** @param {string} path @param {unknown} body */
export const put = (path, body) => call(path, { method: "PUT", body });
/** @param {string} path @param {unknown} body */
export const patch = (path, body) => call(path, { method: "PATCH", body });
/** @param {string} path @param {Query} [query] */
export const remove = (path, query) => call(path, { method: "DELETE", query });

/** Starts a run of any kind. @param {string} path @param {unknown} [body] @returns {Promise<string>} its ID */
export const start = async (path, body) => (await post(path, body, { wait: false })).id;

/** Hands the reader a file. @param {Blob} content @param {string} name */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a response under the name that the server gives it. @param {string} path @param {Options} [options] */
export async function download(path, options) {
  const response = await request(path, options);
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const name = disposition.match(/filename\*=UTF-8''([^;]+)/i)?.[1] ?? path.split("/").at(-1);
  save(await response.blob(), decodeURIComponent(name ?? ""));
}
