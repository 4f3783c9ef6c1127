// A plot as a Vega-Lite specification. The user's text is only ever data or a title, never a field or an expression.

import { colour, formatter, language, t } from "../kit.js";

const SERIES_COLOURS = 8;
const HEIGHT = 250;
const BAR_HEIGHT = 22;
const WIDEST_BAR = 64;
const LEGEND_LABEL = 200;
const AXIS_ROOM = 80;
const MOST_BARS = 400;
const BARS = ["bar", "barh", "stacked"];
const DAY = 86_400_000;

/** The types that show this plot truly. @param {Plot} plot @returns {PlotType[]} */
export function typesFor({ type, series, x_type }) {
  const values = series.flatMap(({ y }) => y);
  const positive = values.every((value) => (value ?? 0) >= 0);
  const single = series.every(({ x }) => new Set(x).size === x.length); // one value at each place
  const bars = single && values.length <= MOST_BARS && !series.some(({ lower }) => lower);
  const possible = {
    bar: bars,
    barh: bars,
    stacked: bars && series.length > 1,
    histogram: false,
    line: single,
    area: single && x_type !== "label" && series.length === 1 && !series[0].lower,
    scatter: true,
    pie: bars && positive && series.length === 1 && values.length <= SERIES_COLOURS,
  };
  const types = /** @type {PlotType[]} */ (Object.keys(possible));
  return types.filter((each) => each === type || possible[each]);
}

const withoutZone = (/** @type {string | number} */ date) => String(date).replace(/(Z|[+-]\d\d:\d\d)$/, "");

/** About how wide the longest is. A Japanese character is as wide as two others. @param {string[]} labels */
const pixelsFor = (labels) => 7 * Math.max(...labels.map((each) => each.length + (each.match(/[^ -~]/g)?.length ?? 0)));

/** A date is drawn as it is written, whatever the reader's time zone. @param {string | number} date */
function timeOf(date) {
  const text = withoutZone(date).replace(" ", "T");
  return Date.parse(text.includes("T") ? `${text}Z` : text);
}

/** A histogram's bins, from their centres. @param {number[]} centres */
function binsOf(centres) {
  const width = (centres[centres.length - 1] - centres[0]) / (centres.length - 1);
  const nearly = (/** @type {number} */ edge) => (Math.abs(edge) < width * 1e-9 ? 0 : Number(edge.toPrecision(12)));
  const edges = [...centres, centres[centres.length - 1] + width].map((centre) => nearly(centre - width / 2));
  const write = formatter("", edges);
  return edges.slice(1).map((to, bin) => ({ from: edges[bin], to, label: `${write(edges[bin])} – ${write(to)}` }));
}

/** @param {Plot} plot */
export function pointsOf({ series, type, x_type }) {
  const bins = type === "histogram" ? binsOf(series[0].x.map(Number)) : [];
  return series.flatMap(({ name, x, y, lower, upper }, number) =>
    x.map((at, order) => ({
      series: name || String(number + 1),
      label: (x_type === "date" ? withoutZone(at) : String(at)).replace(/[T ]00:00:00$/, ""),
      at: x_type === "date" ? timeOf(at) : at,
      y: y[order],
      lower: lower?.[order],
      upper: upper?.[order],
      order,
      number,
      ...bins.at(order),
    })),
  );
}

/** @param {number[]} times @param {number} width */
function dateAxis(times, width) {
  const dates = times.map((time) => new Date(time));
  const daily = times.every((time) => time % DAY === 0);
  const monthly = daily && dates.every((date) => date.getUTCDate() === 1);
  const yearly = monthly && dates.every((date) => date.getUTCMonth() === 0);
  const japanese = language.value === "ja";
  const month = japanese ? "%Y年%-m月" : "%b %Y";
  const day = japanese ? "%Y/%-m/%-d" : "%-d %b %Y";
  const format = yearly ? "%Y" : monthly ? month : daily ? day : `${day} %H:%M`;
  const tickCount = Math.max(1, Math.min(new Set(times).size - 1, Math.round(width / 100))); // none between two dates
  return { labelExpr: `utcFormat(datum.value, "${format}")`, labelSeparation: 12, tickCount };
}

/** @param {Plot} plot @param {ReturnType<typeof pointsOf>} points @param {PlotType} type @param {number} width */
function placeEncoding(plot, points, type, width) {
  const title = plot.x_label || null;
  if (BARS.includes(type) || plot.x_type === "label") {
    const given = plot.x_type === "label" || BARS.includes(plot.type); // bars may be ranked
    const inOrder = given ? points : points.toSorted((a, b) => Number(a.at) - Number(b.at));
    const domain = [...new Set(inOrder.map(({ label }) => label))];
    const crowded = pixelsFor(domain) * domain.length > width - AXIS_ROOM;
    const axis = { labelAngle: crowded ? -40 : 0, labelOverlap: plot.x_type !== "label" || domain.length > 40 };
    const abreast = type === "bar" ? plot.series.length : 1;
    const gap = Math.max(0.25, 1 - (WIDEST_BAR * abreast * domain.length) / width);
    const padding = type === "bar" || type === "stacked" ? { paddingInner: gap, paddingOuter: gap / 2 } : {};
    return { field: "label", type: "nominal", title, scale: { domain, ...padding }, axis };
  }
  const places = points.map(({ at }) => Number(at));
  if (plot.x_type === "date") {
    return { field: "at", type: "temporal", title, scale: { type: "utc", padding: 8 }, axis: dateAxis(places, width) };
  }
  const years = places.every((place) => Number.isInteger(place) && place > 1800 && place < 2200);
  const axis = { ...(places.every(Number.isInteger) && { tickMinStep: 1 }), ...(years && { format: "d" }) };
  return { field: "at", type: "quantitative", title, scale: { zero: false, nice: false, padding: 12 }, axis };
}

function config() {
  const [ink, soft, line] = ["--ink", "--soft", "--line"].map(colour);
  const category = Array.from({ length: SERIES_COLOURS }, (_, place) => colour(`--series-${place + 1}`));
  const text = { labelColor: soft, titleColor: soft, labelFontSize: 12, titleFontSize: 12, titleFontWeight: 500 };
  return {
    font: getComputedStyle(document.body).fontFamily,
    background: colour("--surface"),
    view: { stroke: null },
    title: { color: ink, fontSize: 14, fontWeight: 600, anchor: "start", offset: 12 },
    axis: {
      ...text,
      gridColor: line,
      domainColor: line,
      ticks: false,
      labelPadding: 8,
      titlePadding: 10,
      labelLimit: 180,
    },
    axisX: { grid: false },
    legend: { ...text, orient: "top", labelLimit: LEGEND_LABEL, symbolType: "circle", symbolOpacity: 1 },
    range: { category },
    mark: { color: category[0] },
    scale: { bandPaddingInner: 0.25 },
  };
}

/** @param {Plot} plot @param {PlotType} type @param {number} width */
function layers(plot, type, width) {
  const points = pointsOf(plot);
  const names = [...new Set(points.map(({ series }) => series))];
  const entry = Math.min(LEGEND_LABEL, pixelsFor(type === "pie" ? points.map(({ label }) => label) : names)) + 30;
  const columns = Math.max(1, Math.floor((width - AXIS_ROOM) / entry));
  const legend = { title: null, columns };
  const color = names.length > 1 ? { field: "series", type: "nominal", scale: { domain: names }, legend } : undefined;
  const tooltip = { content: "data" };
  const bars = BARS.includes(type);
  const x = placeEncoding(plot, points, type, width);
  const scale = { zero: bars || type === "area" || type === "histogram" };
  const whole = points.every((point) => Number.isInteger(point.y ?? 0));
  const axis = { grid: true, tickCount: width < 480 && type === "barh" ? 2 : 5, ...(whole && { tickMinStep: 1 }) };
  const y = {
    field: "y",
    axis,
    type: "quantitative",
    title: plot.y_label || null,
    scale,
    stack: type === "stacked" || null,
  };
  const offset = color && { field: "series", scale: { domain: names } };

  if (type === "pie") {
    const slices = { field: "label", type: "nominal", sort: null, legend };
    const encoding = { theta: { field: "y", type: "quantitative" }, color: slices, order: { field: "order" } };
    return [{ mark: { type: "arc", innerRadius: 56, stroke: colour("--surface"), tooltip }, encoding }];
  }
  if (type === "histogram") {
    const encoding = { x: { ...x, field: "from" }, x2: { field: "to" }, y, y2: { datum: 0 } };
    return [{ mark: { type: "rect", stroke: colour("--surface"), strokeWidth: 0.5, tooltip }, encoding }];
  }
  if (type === "barh") {
    const encoding = { y: { ...x, axis: { labelLimit: Math.min(220, width / 3) } }, x: y, yOffset: offset, color };
    return [{ mark: { type: "bar", cornerRadiusEnd: 2, tooltip }, encoding }];
  }
  if (bars) {
    const apart = type === "bar" ? { xOffset: offset } : { order: { field: "number" } };
    return [{ mark: { type: "bar", tooltip }, encoding: { x, y, color, ...apart } }];
  }
  const dots = { type: "circle", size: points.length > 200 ? 16 : 44, tooltip };
  if (type === "scatter") return [{ mark: dots, encoding: { x, y, color } }];
  const band = { x, y: { ...y, field: "lower" }, y2: { field: "upper" }, color };
  return [
    plot.series.some(({ lower }) => lower) && { mark: { type: "area", opacity: 0.2 }, encoding: band },
    type === "area" && { mark: { type: "area", opacity: 0.25 }, encoding: { x, y, color } },
    { mark: { type: "line", strokeWidth: 2 }, encoding: { x, y, color } },
    { mark: { ...dots, opacity: points.length > 60 ? 0 : 1, size: 44 }, encoding: { x, y, color } },
  ].filter(Boolean);
}

/** @param {Plot} plot @param {PlotType} type @param {number} width @returns {any} */
export function specOf(plot, type, width) {
  const values = pointsOf(plot);
  return {
    title: plot.title || undefined,
    description: plot.title || t("chart-chart"),
    width,
    height: type === "barh" ? Math.max(HEIGHT / 2, 60 + values.length * BAR_HEIGHT) : HEIGHT,
    autosize: { type: "fit-x", contains: "padding" },
    data: { values },
    layer: layers(plot, type, width),
    config: { ...config(), aria: false },
  };
}
