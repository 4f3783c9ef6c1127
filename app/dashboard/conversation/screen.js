import { Answer } from "../answer/answer.js";
import { get, Heading, html, Loaded, useLoad } from "../kit.js";

/** @param {ScreenProps} props */
export default function Conversation({ parts: [id] }) {
  const load = useLoad((signal) => get(`runs/${id}`, { brief: true }, signal), [id]);
  const draw = (/** @type {Run} */ run) => html`
    <${Heading} title=${run.query} /><div class="card"><${Answer} run=${run} /></div>`;
  return html`<${Loaded} load=${load}>${draw}<//>`;
}
