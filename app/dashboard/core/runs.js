// Following a run of any kind while it goes.

import { useEffect, useState } from "../vendor/preact.js";
import { ApiError, get, request } from "./api.js";
import { parse } from "./json.js";

// A browser has six connections to a server, for all its tabs. Streams get two; further runs are polled.
const STREAMS = ["dsstar-stream-1", "dsstar-stream-2"];
const POLL_MILLISECONDS = 700;

/** @param {{status: string}} run */
export const isGoing = ({ status }) => status === "queued" || status === "running";
/** @param {{status: string}} run */
export const isAnswered = ({ status }) => status === "verified" || status === "unverified";

/** @param {Run} run @param {(run: Run) => void} show @param {AbortSignal} signal */
async function stream(run, show, signal) {
  const headers = { "Last-Event-ID": String(run.trace.length) };
  const response = await request(`runs/${run.id}/events`, { query: { brief: true }, headers, signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let [unread, trace] = ["", run.trace];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const messages = (unread + part.value).split("\n\n");
    unread = messages.pop() ?? "";
    for (const message of messages.filter((text) => !text.startsWith(":"))) {
      const data = parse(message.slice(message.indexOf("\ndata: ") + "\ndata: ".length));
      if (message.startsWith("event: end")) return show(data);
      trace = [...trace, data];
      show({ ...run, status: "running", trace });
    }
  }
}

/** Does `work` if one of the streams is free. Only a secure page can tell. @param {() => Promise<void>} work */
async function withFreeStream(work) {
  for (const name of navigator.locks ? STREAMS : []) {
    const done = await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && work().then(() => true));
    if (done) return;
  }
}

/**
 * The run as it is now, with its trace so far. It outlasts a restart of the server, during which it is `offline`.
 * @param {Run} first as it was loaded, with `brief=true`
 * @returns {{run: Run, offline: boolean, error?: Error}}
 */
export function useRun(first) {
  const [state, setState] = useState(/** @type {{run: Run, offline: boolean, error?: Error} | null} */ (null));
  useEffect(() => {
    const stop = new AbortController();
    let run = first;
    /** @param {Run} now */
    function show(now) {
      run = now;
      setState({ run, offline: false });
    }
    async function follow() {
      while (isGoing(run) && !stop.signal.aborted) {
        try {
          await withFreeStream(() => stream(run, show, stop.signal));
          if (!isGoing(run)) return;
          show(await get(`runs/${run.id}`, { brief: true }, stop.signal));
        } catch (error) {
          if (stop.signal.aborted) return;
          const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
          if (refused) return setState({ run, offline: false, error });
          setState({ run, offline: true });
        }
        await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
      }
    }
    follow();
    return () => stop.abort();
  }, [first.id, isGoing(first)]);
  return isGoing(first) && state?.run.id === first.id ? state : { run: first, offline: false };
}
