// An interactive chart, whose type can be changed, and which can be saved.

import {
  html,
  language,
  Menu,
  Problem,
  Select,
  save,
  t,
  theme,
  useEffect,
  useLayoutEffect,
  useLoad,
  useRef,
  useState,
  written,
} from "../kit.js";
import { pointsOf, typesFor } from "./spec.js";

const PNG_SCALE = 2;

/** @param {{current: HTMLElement | null}} element */
function useWidth(element) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.round(contentRect.width)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

/** @param {{plot: Plot, point: any, left: number, top: number}} props */
function Tooltip({ plot, point, left, top }) {
  const name = plot.series.length > 1 ? point.series : plot.y_label;
  const side = left > innerWidth / 2 ? { right: `${innerWidth - left + 12}px` } : { left: `${left + 12}px` };
  return html`
    <div class="tooltip" role="tooltip" style=${{ ...side, top: `${top + 12}px` }}>
      <span>${point.label}</span>
      <span>${name && `${name}: `}<strong>${written(point.y)}</strong></span>
      ${point.lower != null && html`<span>${written(point.lower)} – ${written(point.upper)}</span>`}
    </div>`;
}

/**
 * `name` is that of its saved files. `original` is the script's own picture, which can be shown in its place.
 * @param {{plot: Plot, name?: string, original?: Children}} props
 */
export function Chart({ plot, name, original }) {
  const [chosen, choose] = useState("");
  const [tip, setTip] = useState(/** @type {{point: any, left: number, top: number} | null} */ (null));
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const canvas = useRef(/** @type {HTMLElement | null} */ (null));
  const width = useWidth(frame);
  const types = typesFor(plot);
  const type = types.find((each) => each === chosen) ?? plot.type;
  const asDrawn = chosen === "original";

  const drawing = useLoad(
    async (signal) => {
      if (!width || asDrawn) return null;
      const { draw } = await import("./draw.js");
      if (signal.aborted || !canvas.current) return null;
      return draw(canvas.current, plot, type, (point, event) =>
        setTip(point ? { point, left: event.clientX, top: event.clientY } : null),
      );
    },
    [JSON.stringify(plot), type, asDrawn, width, theme.value, language.value],
  );
  const view = drawing.value;
  useEffect(() => () => void view?.finalize(), [view]);

  const title = plot.title || [plot.y_label, plot.x_label].filter(Boolean).join(" / ") || t("chart-chart");
  async function savePng() {
    const picture = await view?.toCanvas(PNG_SCALE);
    picture?.toBlob((content) => content && save(content, `${name || title}.png`));
  }
  async function saveSvg() {
    if (view) save(new Blob([await view.toSVG()], { type: "image/svg+xml" }), `${name || title}.svg`);
  }
  /** The arrow keys step through the points, as the pointer would. @param {KeyboardEvent} event */
  function step(event) {
    if (event.key === "Escape") setTip(null);
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by || !canvas.current) return;
    event.preventDefault();
    const points = pointsOf(plot);
    const at = points.findIndex(({ number, order }) => number === tip?.point.number && order === tip?.point.order);
    const { left, top } = canvas.current.getBoundingClientRect();
    setTip({ point: points.at(((at < 0 && by < 0 ? 0 : at) + by) % points.length), left, top });
  }
  const keys = { tabindex: 0, onKeyDown: step, onBlur: () => setTip(null), "aria-description": t("chart-keys") };
  const options = types.map((each) => [each, t(`chart-type-${each}`)]);
  if (original) options.push(["original", t("chart-original")]);
  const files = [
    { label: "PNG", action: savePng },
    { label: "SVG", action: saveSvg },
  ];
  return html`
    <figure ref=${frame} class="chart" onPointerLeave=${() => setTip(null)}>
      <div class="canvas" role="img" aria-label=${title} hidden=${asDrawn} ...${keys}>
        <div ref=${canvas} aria-hidden="true" />
      </div>
      ${asDrawn && original}
      <${Problem} error=${drawing.error} />
      <div class="row tight end">
        <${Select} aria-label=${t("chart-type")} options=${options}
          value=${asDrawn ? chosen : type} onChange=${choose} />
        ${view && html`<${Menu} icon="download" label=${t("chart-save")} items=${files} />`}
      </div>
      <div aria-live="polite">${tip && html`<${Tooltip} plot=${plot} ...${tip} />`}</div>
    </figure>`;
}
