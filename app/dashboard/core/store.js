// State that outlives a screen.

import { useLayoutEffect, useState } from "../vendor/preact.js";

/** @template T */
export class Store {
  /** @type {Set<() => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const watcher of this.#watchers) watcher();
  }

  /** @param {() => void} watcher @returns {() => void} what ends the watch */
  watch(watcher) {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }
}

/** The store's value. The component is drawn again when it changes. @template T @param {Store<T>} store */
export function useStore(store) {
  const [, redraw] = useState({});
  useLayoutEffect(() => store.watch(() => redraw({})), [store]);
  return store.value;
}

/** A browser may refuse its storage, as in another site's frame. The page then only forgets. */
class Shelf {
  /** @param {() => Storage} open */
  constructor(open) {
    this.open = open;
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.open().getItem(key);
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {string | null} value */
  set(key, value) {
    try {
      if (value === null) this.open().removeItem(key);
      else this.open().setItem(key, value);
    } catch {}
  }
}

export const keptInBrowser = new Shelf(() => localStorage);
export const keptInTab = new Shelf(() => sessionStorage);
