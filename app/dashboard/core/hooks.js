// Loading, acting and drafting, as every screen does them.

import { useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { keptInTab } from "./store.js";
import { language } from "./words.js";

/**
 * @template T
 * @typedef {object} Load
 * @property {T | undefined} value
 * @property {Error | undefined} error
 * @property {boolean} loading
 * @property {() => void} reload
 * @property {(value: T) => void} set for when a change has already brought the new value
 */

/**
 * Loads again when `inputs` or the language change. The last value stays meanwhile, and so does all that is drawn
 * from it, with its drafts.
 * @template T @param {(signal: AbortSignal) => Promise<T>} load @param {unknown[]} inputs @returns {Load<T>}
 */
export function useLoad(load, inputs) {
  const [state, setState] = useState(/** @type {{value?: T, error?: Error, turn?: object}} */ ({}));
  const [reloads, setReloads] = useState(0);
  const turn = useMemo(() => new AbortController(), [...inputs, language.value, reloads]);
  useLayoutEffect(() => {
    const { signal } = turn;
    load(signal).then(
      (value) => signal.aborted || setState({ value, turn }),
      (error) => signal.aborted || setState(({ value }) => ({ value, error, turn })),
    );
    return () => turn.abort();
  }, [turn]);
  const loading = state.turn !== turn;
  return {
    value: state.value,
    error: loading ? undefined : state.error,
    loading,
    reload: () => setReloads((count) => count + 1),
    set: (value) => setState((before) => ({ value, turn: before.turn })),
  };
}

/**
 * Does `work` once at a time, and keeps its error.
 * @template {unknown[]} A @param {(...given: A) => unknown} work @param {(error: unknown) => void} [onError]
 */
export function useAction(work, onError) {
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: Error}} */ ({}));
  const working = useRef(false);
  /** @param {A} given */
  async function run(...given) {
    if (working.current) return;
    working.current = true;
    try {
      const outcome = work(...given);
      if (outcome instanceof Promise) {
        setState({ busy: true });
        await outcome;
      }
      setState({});
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) });
      onError?.(error);
    } finally {
      working.current = false;
    }
  }
  return { run, busy: state.busy ?? false, error: state.error };
}

/**
 * Text that is being written. It outlasts a change of screen and a reload, until it is set to null.
 * @param {string} key names the box, and what it is about @param {string} [initial]
 * @returns {[string, (text: string | null) => void]}
 */
export function useDraft(key, initial = "") {
  const draft = useMemo(() => ({ text: keptInTab.get(`draft:${key}`) }), [key]);
  const [, redraw] = useState({});
  /** @param {string | null} text */
  function write(text) {
    draft.text = text;
    keptInTab.set(`draft:${key}`, text);
    redraw({});
  }
  return [draft.text ?? initial, write];
}
