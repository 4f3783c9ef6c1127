// Who is signed in. The key stays in this tab, and travels only in a header.

import { keptInTab, Store } from "../core/store.js";

/** While `needed`, the frame shows the sign-in in place of the screen. `admin` adds a link to the header. */
export const session = new Store({ needed: false, wrongKey: false, admin: false });

/** The frame waits for this before it shows a screen. */
export async function resume() {}

/** The headers of every request. @returns {Promise<Record<string, string>>} */
export async function credentials() {
  const key = keptInTab.get("key");
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** The server has answered 401. */
export function refused() {
  if (session.value.needed) return;
  session.set({ needed: true, wrongKey: keptInTab.get("key") !== null, admin: false });
  keptInTab.set("key", null);
}

/** @param {string} key */
export function signIn(key) {
  keptInTab.set("key", key);
  session.set({ needed: false, wrongKey: false, admin: false });
}

/** Drafts go too, and all that the page holds. */
export function signOut() {
  sessionStorage.clear();
  location.reload();
}
