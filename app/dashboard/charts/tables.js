// The chart that a table suits, if any.

import { areLabels, isNumber, written } from "../kit.js";

const FEWEST_ROWS = 3;
const MOST_BARS = 30;
const MOST_SERIES = 8;
const MOST_SCALE_RATIO = 20; // beside a series so much larger, another is flat
export const DATE = /^\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?)?$/;

/** @typedef {{name: string, values: any[]}} Column */

/** @param {Column} column */
function isMeasure({ name, values }) {
  const numbers = values.filter((value) => typeof value === "number");
  return numbers.length > 0 && values.every((value) => value === null || isNumber(value)) && !areLabels(name, values);
}

/** @template T @param {T[]} values */
const distinct = (values) => [...new Set(values)];
const size = (/** @type {Column} */ { values }) => Math.max(...values.map((value) => Math.abs(Number(value))));
const isDates = (/** @type {Column} */ { values }) => values.every((value) => DATE.test(value));
/** @param {string[]} texts */
function areInOrder(texts) {
  const rising = texts.toSorted();
  return [rising, rising.toReversed()].some((order) => order.join() === texts.join());
}

const labels = (/** @type {Column} */ { values }) => values.map((value) => written(value, String));
const numbers = (/** @type {Column} */ { values }) => values.map((value) => (value === null ? null : Number(value)));

/** One series for each measure that can share an axis with the first. @param {Column} key @param {Column[]} measures */
function sideBySide(key, measures) {
  const alike = measures.filter((measure) => {
    const ratio = size(measure) / size(measures[0]);
    return measure === measures[0] || (ratio < MOST_SCALE_RATIO && ratio > 1 / MOST_SCALE_RATIO);
  });
  return alike.map((measure) => ({ name: measure.name, x: labels(key), y: numbers(measure) }));
}

/** One series for each value of `group`. @param {Column} key @param {Column} group @param {Column} measure */
function grouped(key, group, measure) {
  const [x, y, names] = [labels(key), numbers(measure), labels(group)];
  return distinct(names).map((name) => ({
    name,
    x: x.filter((_, row) => names[row] === name),
    y: y.filter((_, row) => names[row] === name),
  }));
}

/**
 * It suits where it is whole, and one or two columns tell its rows apart. No row is ever summed or left out for a
 * chart.
 * @param {Rows} sheet @returns {Plot | null}
 */
export function plotOf({ columns: names, rows, total }) {
  if (rows.length < Math.max(total, FEWEST_ROWS)) return null;
  /** @type {Column[]} */
  const columns = names.map((name, place) => ({ name, values: rows.map((row) => row[place]) }));
  // A first column of whole numbers that only rise, such as months or hours, is what the others are measured at.
  const rises = columns[0].values.every((value, row, all) => Number.isInteger(value) && (!row || value > all[row - 1]));
  const measures = columns.filter((column, place) => isMeasure(column) && !(rises && place === 0));
  const keys = columns.filter((column) => !measures.includes(column));
  if (!measures.length || !keys.length || keys.length > 2) return null;

  // A name says more than the rank or code beside it.
  const isNames = (/** @type {Column} */ { values }) => !values.every(isNumber);
  const [key, group] = keys.toSorted(
    (a, b) =>
      Number(isDates(b)) - Number(isDates(a)) ||
      distinct(b.values).length - distinct(a.values).length ||
      Number(isNames(b)) - Number(isNames(a)),
  );
  const isUnique = (/** @type {unknown[]} */ values) => distinct(values).length === values.length;
  const series = group && !isUnique(key.values) ? grouped(key, group, measures[0]) : sideBySide(key, measures);
  // Dates out of order are a ranking. Values with no heading are often of different kinds, such as a count and a mean.
  const dates = isDates(key) && series.every(({ x }) => areInOrder(x));
  if (!key.name && !dates) return null;
  const crowded = distinct(key.values).length > MOST_BARS;
  if (series.length > MOST_SERIES || !series.every(({ x }) => isUnique(x)) || (crowded && !dates)) return null;

  const long = labels(key).some((label) => label.length > 12) || distinct(key.values).length > 12;
  return {
    type: dates ? "line" : long && isNames(key) ? "barh" : "bar",
    x_label: key.name,
    y_label: series.length > 1 && series[0].name === measures[0].name ? "" : measures[0].name,
    x_type: dates ? "date" : "label",
    series,
  };
}
