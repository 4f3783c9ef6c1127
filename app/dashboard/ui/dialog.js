// The browser's own modal dialog, which holds the focus, and gives it back.

import { Store, useStore } from "../core/store.js";
import { t } from "../core/words.js";
import { html, useId, useLayoutEffect, useRef } from "../vendor/preact.js";
import { Button } from "./button.js";

/**
 * It is open while it is drawn.
 * @param {{title: string, onClose: () => void, wide?: boolean, children?: Children}} props
 */
export function Dialog({ title, onClose, wide, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return html`
    <dialog ref=${element} class=${wide ? "wide" : undefined} aria-labelledby=${id} onClose=${onClose}>
      <div class="stack"><h2 id=${id}>${title}</h2>${children}</div>
      <${Button} kind="quiet" icon="close" label=${t("page-close")} onClick=${onClose} />
    </dialog>`;
}

/** @typedef {{title: string, text?: string, action: string}} Question */

const asked = new Store(/** @type {(Question & {answer: (yes: boolean) => void}) | null} */ (null));

/**
 * Asks before what cannot be undone. `action` is the word on the button.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export const confirmed = (question) => new Promise((answer) => asked.set({ ...question, answer }));

export function Confirmation() {
  const question = useStore(asked);
  if (!question) return null;
  const reply = (/** @type {boolean} */ yes) => () => {
    asked.set(null);
    question.answer(yes);
  };
  return html`
    <${Dialog} title=${question.title} onClose=${reply(false)}>
      ${question.text && html`<p>${question.text}</p>`}
      <div class="row end">
        <${Button} onClick=${reply(false)}>${t("page-cancel")}<//>
        <${Button} kind="danger" onClick=${reply(true)}>${question.action}<//>
      </div>
    <//>`;
}
