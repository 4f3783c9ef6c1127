// A run's script: to read, to take away, and to edit and run.

import {
  Button,
  download,
  Field,
  Form,
  html,
  isAnswered,
  TextBox,
  t,
  useDraft,
  useLayoutEffect,
  useRef,
  useState,
} from "../kit.js";
import { followUp } from "./follow.js";
import { executionOf } from "./trace.js";

/** With numbered lines, of which the `marked` are pointed out. @param {{code: string, marked?: number[]}} props */
export function Code({ code, marked = [] }) {
  const line = (/** @type {string} */ text, /** @type {number} */ place) =>
    marked.includes(place + 1) ? html`<mark>${text}${"\n"}</mark>` : html`<span>${text}${"\n"}</span>`;
  return html`<pre class="numbered">${code.trimEnd().split("\n").map(line)}</pre>`;
}

/**
 * It opens at the line of the error, if there was one.
 * @param {{run: Run, line?: number, draft: ReturnType<typeof useDraft>, onClose: () => void}} props
 */
function Editor({ run, line, draft: [script, write], onClose }) {
  const place = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const end = line ? script.split("\n").slice(0, line).join("\n").length : 0;
    place.current?.querySelector("textarea")?.setSelectionRange(end, end);
  }, []);
  function close() {
    write(null);
    onClose();
  }
  return html`
    <div ref=${place}>
      <${Form} onSubmit=${() => followUp(run, run.query, script).then(close)}>
        <${Field} label=${t("how-your-script")} hint=${t("how-your-script-hint")}>
          <${TextBox} class="code" rows="12" value=${script} onInput=${write} spellcheck=${false} required autofocus />
        <//>
        <div class="row">
          <${Button} type="submit" kind="primary">${t("how-run")}<//>
          <${Button} onClick=${close}>${t("how-discard")}<//>
        </div>
      <//>
    </div>`;
}

/**
 * `exported` offers it as files, which need the run's data.
 * @param {{run: Run, canAsk: boolean, exported?: boolean}} props
 */
export function Script({ run, canAsk, exported }) {
  const draft = useDraft(`script:${run.id}`, run.code);
  const [editing, edit] = useState(draft[0] !== run.code);
  const { lines = [] } = executionOf(run);
  if (editing && canAsk) {
    return html`<${Editor} run=${run} line=${lines.at(-1)} draft=${draft} onClose=${() => edit(false)} />`;
  }
  const file = (/** @type {string} */ form) =>
    html`<${Button} small icon="download" onClick=${() => download(`runs/${run.id}/${form}`)}>
      ${t(`how-file-${form}`)}
    <//>`;
  return html`
    <${Code} code=${run.code} marked=${lines} />
    <div class="row">
      ${canAsk && html`<${Button} small icon="edit" onClick=${() => edit(true)}>${t("how-edit")}<//>`}
      ${exported && isAnswered(run) && [file("notebook"), file("program")]}
    </div>`;
}
