// Words from the server's Fluent catalogue, and dates in the reader's language.

import { FluentBundle, FluentResource } from "../vendor/fluent.js";
import { keptInBrowser, Store } from "./store.js";

/** @type {Record<string, string>} */
let subjects = {};
/** @type {Map<string, FluentBundle>} */
const bundles = new Map();

export const language = new Store("en");

/** @param {string | null} [wanted] by default the reader's last choice, or else the browser's language */
export async function speak(wanted) {
  const chosen = (wanted ?? keptInBrowser.get("language") ?? navigator.language).startsWith("ja") ? "ja" : "en";
  subjects = await (await fetch(new URL(`../words/${chosen}.json`, import.meta.url))).json();
  bundles.clear();
  document.documentElement.lang = chosen;
  language.set(chosen);
}

/** Each subject is parsed when it is first needed. @param {string} subject */
function bundleOf(subject) {
  let bundle = bundles.get(subject);
  if (!bundle) {
    bundle = new FluentBundle(language.value, { useIsolating: false });
    bundle.addResource(new FluentResource(subjects[subject] ?? ""));
    bundles.set(subject, bundle);
  }
  return bundle;
}

/** Whether the catalogue has this code. @param {string} code */
export const known = (code) => bundleOf(code.split("-")[0]).hasMessage(code);

/**
 * Call it while drawing, so that the words follow the language. A number gets separators: give a year as text.
 * @param {string} code @param {Record<string, string | number>} [values]
 */
export function t(code, values) {
  const bundle = bundleOf(code.split("-")[0]);
  const pattern = bundle.getMessage(code)?.value;
  if (!pattern) throw new Error(`The catalogue lacks ${code}.`);
  return bundle.formatPattern(pattern, { ...values, way: "page" });
}

/** @param {string | number | Date} moment */
export const when = (moment) =>
  new Date(moment).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "short" });
