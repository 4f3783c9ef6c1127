// Follow-ups: the box at the foot of a conversation, and what else starts one.

import { Button, Form, go, html, isAnswered, isGoing, start, TextBox, t, useDraft, useState } from "../kit.js";

/** @param {{id: string}} parent @param {string} query @param {string} [script] */
export async function followUp(parent, query, script) {
  go(`runs/${await start("runs", { query, script, parent: parent.id })}`);
}

/** From the run's whole request, on its data set as that is now. @param {{id: string}} run */
export async function askAgain(run) {
  go(`runs/${await start(`runs/${run.id}/again`)}`);
}

/** @typedef {import("../kit.js").Store<Record<string, RunStatus>>} Endings */

/** @param {Endings} endings @param {string} id @returns {Promise<RunStatus>} */
function endOf(endings, id) {
  return new Promise((done) => {
    const stop = endings.watch(() => {
      if (!endings.value[id]) return;
      stop();
      done(endings.value[id]);
    });
  });
}

/**
 * One that is sent while the answer is still being checked waits for it.
 * @param {{talk: Talk, parent: Turn, picked: boolean, endings: Endings, onUnpick: () => void}} props
 */
export function FollowUp({ talk, parent, picked, endings, onUnpick }) {
  const [query, write] = useDraft(`follow:${talk.id}`);
  const [waiting, setWaiting] = useState(false);
  /** @param {unknown} _fields @param {HTMLFormElement} form */
  async function submit(_fields, form) {
    setWaiting(isGoing(parent));
    const status = isGoing(parent) ? await endOf(endings, parent.id) : parent.status;
    setWaiting(false);
    if (!isAnswered({ status })) throw new Error(t("talk-nothing-to-follow"));
    const text = () => form.querySelector("textarea")?.value ?? "";
    const sent = text();
    await followUp(parent, sent);
    if (text() === sent) write(null);
    onUnpick();
  }
  return html`
    <div class="talk-foot">
      <${Form} class="composer" onSubmit=${submit}>
        ${
          picked &&
          html`<div class="row tight soft">
            <span class="talk-clipped">${t("talk-follows", { query: parent.query })}</span>
            <${Button} kind="quiet" small icon="close" label=${t("talk-follow-latest")} onClick=${onUnpick} />
          </div>`
        }
        <div class="talk-box">
          <${TextBox} key=${picked && parent.id} aria-label=${t("talk-follow-up")} rows="1" value=${query}
            placeholder=${t("talk-follow-example")} onInput=${write} autofocus=${picked} sends required />
          <${Button} type="submit" kind="primary" icon="send" label=${t("ask-ask")} />
        </div>
        ${waiting && html`<p class="soft" role="status">${t("talk-waiting")}</p>`}
      <//>
    </div>`;
}
