// JSON in which a whole number past 2^53 keeps its digits, as a `bigint`.

const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,\]}]/;

/** @param {string} _key @param {unknown} value @param {{source?: string}} [context] */
function exactly(_key, value, context) {
  const rounded = typeof value === "number" && !Number.isSafeInteger(value);
  return rounded && context?.source && /^-?\d+$/.test(context.source) ? BigInt(context.source) : value;
}

/** @param {string} text @returns {any} */
export const parse = (text) => JSON.parse(text, LONG_INTEGER.test(text) ? exactly : undefined);

/** @param {unknown} value @param {number} [indent] */
export function stringify(value, indent) {
  const { rawJSON } = /** @type {any} */ (JSON);
  return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? rawJSON(String(item)) : item), indent);
}
