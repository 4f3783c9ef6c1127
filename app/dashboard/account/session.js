// Who is signed in: by the provider, with a cookie that no script can read; or by a key, which stays in this tab.

import { keptInTab, Store } from "../core/store.js";

/**
 * @typedef {{tokens: number, cost: number | null, runs: number}} Amount
 * @typedef {Record<"daily_tokens" | "monthly_tokens" | "daily_cost" | "monthly_cost", number | null>} Budget
 * @typedef {{name: string, display: string, email: string | null}} Who
 * @typedef {Who & {
 *   signed_in: boolean, alone: boolean, admin: boolean, notes: string[], today: Amount, month: Amount, budget: Budget,
 * }} Me
 */

const NOBODY = { needed: false, wrongKey: false, admin: false, me: /** @type {Me | null} */ (null) };

/** While `needed`, the frame shows the sign-in in place of the screen. `admin` adds a link to the header. */
export const session = new Store(NOBODY);

/** The headers of every request. @returns {Promise<Record<string, string>>} */
export async function credentials() {
  const key = keptInTab.get("key");
  return key ? { Authorization: `Bearer ${key}` } : {};
}

/** The server has said who this is. @param {Me} me */
export function recognized(me) {
  if (!session.value.needed) session.set({ ...NOBODY, admin: me.admin, me });
}

/** The server has answered 401. */
export function refused() {
  if (session.value.needed) return;
  session.set({ ...NOBODY, needed: true, wrongKey: keptInTab.get("key") !== null });
  keptInTab.set("key", null);
}

/** @param {string} key */
export function signIn(key) {
  keptInTab.set("key", key);
  session.set(NOBODY);
}

/** Drafts go too, and all that the page holds. */
export async function signOut() {
  if (session.value.me?.signed_in) {
    const response = await fetch("auth/logout", { method: "POST", headers: { "X-DSStar-Way": "page" } });
    if (!response.ok) throw new Error((await response.json()).detail);
  }
  sessionStorage.clear();
  location.reload();
}
