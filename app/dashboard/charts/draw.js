// Draws a plot with Vega. The library is large, so this module is loaded only when a chart is shown.

import { compile, expressionInterpreter, parse, View } from "../vendor/vega.js";
import { specOf } from "./spec.js";

/**
 * Expressions are interpreted, since the page may not evaluate code.
 * @param {HTMLElement} container @param {Plot} plot @param {PlotType} type
 * @param {(point: any, event: MouseEvent) => void} hover gets no point when the pointer leaves one
 */
export async function draw(container, plot, type, hover) {
  const { spec } = compile(specOf(plot, type, container.clientWidth));
  const view = new View(parse(spec, undefined, { ast: true }), { expr: expressionInterpreter, renderer: "svg" });
  view.tooltip((_handler, event, item, shown) => hover(shown && item.datum, event));
  await view.initialize(container).runAsync();
  return view;
}
