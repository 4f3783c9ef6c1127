// Values as text.

import { stringify } from "./json.js";
import { t } from "./words.js";

const CODE = /(^|[\W_])(id|code|no|zip|postcode|postal|phone|year)$|番号|コード|年度?$/i;
const MOST_DECIMALS_AS_GIVEN = 6; // a number with more was most likely computed, and is rounded

/** @param {unknown} value @returns {value is number | bigint} */
export const isNumber = (value) => typeof value === "number" || typeof value === "bigint";

/** @param {number} number */
export const count = (number) => number.toLocaleString("en-US");

/**
 * Whether a column's numbers name things, as years and postal codes do.
 * @param {string} name
 * @param {unknown[]} values
 */
export function areLabels(name, values) {
  const years = values.filter(isNumber).every((value) => Number.isInteger(value) && value > 1800 && value < 2200);
  return years || CODE.test(name) || /[a-z]I[dD]$/.test(name);
}

/** @param {number} number @param {number} most */
const decimalsOf = (number, most) => (number.toFixed(most).split(".")[1] ?? "").replace(/0+$/, "").length;

/** @param {number[]} numbers */
function decimalsFor(numbers) {
  const given = (/** @type {number} */ number) =>
    Number(number.toFixed(MOST_DECIMALS_AS_GIVEN)) === Number(number.toPrecision(15));
  const sizes = numbers.filter(Boolean).map(Math.abs);
  const forSmallest = Math.min(8, 2 - Math.floor(Math.log10(Math.min(...sizes))));
  const rounded = Math.max(Math.max(...sizes) >= 100 ? 2 : 4, forSmallest);
  const most = numbers.every(given) ? MOST_DECIMALS_AS_GIVEN : rounded;
  return Math.max(0, ...numbers.map((number) => decimalsOf(number, most)));
}

/**
 * Writes a column's numbers with the same decimals.
 * @param {string} name @param {unknown[]} values @returns {(number: number | bigint) => string}
 */
export function formatter(name, values) {
  const decimals = decimalsFor(values.filter((value) => typeof value === "number"));
  const style = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    useGrouping: !areLabels(name, values),
  });
  const isTiny = (/** @type {number} */ number) => number !== 0 && Math.abs(number) < 1e-6;
  return (number) => (isTiny(Number(number)) ? Number(number).toExponential(2) : style.format(number));
}

/** @param {unknown} value @param {(number: number | bigint) => string} [format] @returns {string} */
export function written(value, format) {
  if (isNumber(value)) return (format ?? formatter("", [value]))(value);
  if (typeof value === "boolean") return value ? t("page-yes") : t("page-no");
  if (value == null) return "—";
  return typeof value === "string" ? value : stringify(value);
}
