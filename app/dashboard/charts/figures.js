// A script's figure as a plot, where the server found that its series say all that the picture does.

import { t } from "../kit.js";
import { DATE } from "./tables.js";

/** @param {Figure} figure @returns {Plot | null} */
export function plotOfFigure({ form, series, title, x_label, y_label }) {
  if (!form) return null;
  const places = series.flatMap(({ x }) => x);
  const dates = places.every((place) => DATE.test(String(place)));
  // Matplotlib puts the first of its sideways bars at the bottom.
  const ordered = (/** @type {any[]} */ values) => (form === "barh-upward" ? values.toReversed() : values);
  return {
    type: form === "barh-upward" ? "barh" : form,
    title,
    x_label,
    y_label: form === "pie" ? t("chart-share") : y_label || (series.length === 1 ? series[0].label : ""),
    x_type: typeof places[0] === "number" ? "number" : dates ? "date" : "label",
    series: series.map(({ label, x, y }) => ({
      name: label,
      x: ordered(x),
      y: form === "pie" ? y.map((share) => 100 * (share ?? 0)) : ordered(y),
    })),
  };
}
