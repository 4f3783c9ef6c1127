// The public API. The key stays in this tab, and travels only in a header.

import { h, language, t } from "./dom.js";

export const session = { view: new AbortController(), onRefused() {} };
export const key = () => sessionStorage.getItem("key");

/** `body` is a FormData, or an object to send as JSON. Reading stops when the user leaves the view. */
export async function request(path, { method, body, query = {}, headers = {} } = {}) {
  const json = body && !(body instanceof FormData);
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  method ??= body ? "POST" : "GET";
  const response = await fetch(`v1/${path}?${search}`, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: {
      "X-DSStar-Way": "page",
      "Accept-Language": language(),
      ...headers,
      ...(json && { "Content-Type": "application/json" }),
      ...(key() && { Authorization: `Bearer ${key()}` }),
    },
    signal: method === "GET" ? session.view.signal : null,
  }).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error(t("The server cannot be reached. Check that it is running, and try again.", "サーバーに接続できません。起動していることを確かめて、もう一度試してください。"));
  });
  if (response.ok) return response;
  if (response.status === 401) session.onRefused();
  const unexplained = t(`The server gave an error (${response.status}). Try again.`, `サーバーでエラーが起きました（${response.status}）。もう一度試してください。`);
  const { detail } = await response.json().catch(() => ({ detail: unexplained }));
  throw Object.assign(new Error(detail), { status: response.status });
}

// A whole number past 2^53 keeps its digits, as text.
const parse = (text) => JSON.parse(text, (_, value, context) => (Math.abs(value) > 2 ** 53 && /^-?\d+$/.test(context?.source) ? context.source : value));

export const call = async (path, options) => parse((await (await request(path, options)).text()) || "null");
export const get = (path, query) => call(path, { query });
export const remove = (path, query) => request(path, { method: "DELETE", query });
export const start = async (path, body) => (await call(path, { method: "POST", body, query: { wait: false } })).id;
export const artifactPath = (run, name) => `runs/${run}/artifacts/${name.split("/").map(encodeURIComponent).join("/")}`;

/** An address for the content, which lasts as long as the view. */
export function localAddress(blob) {
  const url = URL.createObjectURL(blob);
  session.view.signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

export const save = (blob, name) => h("a", { href: localAddress(blob), download: name }).click();
export const download = async (path, name, query) => save(await (await request(path, { query })).blob(), name);

/** Calls `show` with each event after the first `seen`, and returns the finished run. It outlasts a restart. */
export async function follow(run, seen, show, connected) {
  const { signal } = session.view;
  for (;;) {
    try {
      const response = await request(`runs/${run}/events`, { query: { brief: true }, headers: { "Last-Event-ID": seen } });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      connected(true);
      for (let text = "", part; !(part = await reader.read()).done; ) {
        const messages = (text + part.value).split("\n\n");
        text = messages.pop();
        for (const message of messages.filter((message) => !message.startsWith(":"))) {
          const data = parse(message.slice(message.indexOf("\ndata: ") + 7));
          if (message.startsWith("event: end")) return data;
          seen += 1;
          show(data);
        }
      }
    } catch (error) {
      if (signal.aborted || error.status < 500) throw error;
    }
    connected(false);
    await new Promise((resume) => setTimeout(resume, 1000));
    signal.throwIfAborted();
  }
}
