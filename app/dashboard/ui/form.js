// Forms and their fields.

import { useAction } from "../core/hooks.js";
import { html, useLayoutEffect, useRef } from "../vendor/preact.js";
import { Problem } from "./status.js";

/**
 * `onSubmit` gets the named fields that are filled in, and the form. Its error is shown below them.
 * @param {{onSubmit: (fields: any, form: HTMLFormElement) => unknown, class?: string, children?: Children}} props
 */
export function Form({ onSubmit, class: classes = "stack", children }) {
  const { run, busy, error } = useAction(onSubmit);
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget, event.submitter)].filter(([, value]) => value !== "");
    run(Object.fromEntries(fields), event.currentTarget);
  }
  return html`
    <form class=${classes} aria-busy=${busy || undefined} onSubmit=${submit}>
      ${children}<${Problem} error=${error} />
    </form>`;
}

/** As the `ref` of a control, it gives that the focus when it appears. @param {HTMLElement | null} control */
export const focused = (control) => control?.focus({ preventScroll: true });

/** The child is the control. @param {{label: string, hint?: string, children: Children}} props */
export const Field = ({ label, hint, children }) => html`
  <div class="field">
    <label><span>${label}</span>${children}</label>
    ${hint && html`<small>${hint}</small>`}
  </div>`;

/**
 * `options` are pairs of a value and its label. Without a `value`, it keeps its own.
 * @param {{options: [string, string][], onChange?: (value: string) => void, [attribute: string]: unknown}} props
 */
export function Select({ options, onChange, ...attributes }) {
  const change = (/** @type {{currentTarget: HTMLSelectElement}} */ event) => onChange?.(event.currentTarget.value);
  return html`
    <select onChange=${change} ...${attributes}>
      ${options.map(([value, label]) => html`<option key=${value} value=${value}>${label}</option>`)}
    </select>`;
}

/**
 * A box that grows with its text, for a `useDraft`. With `sends`, Enter submits and Shift+Enter starts a line.
 * @param {{value: string, onInput: (text: string) => void, sends?: boolean, [attribute: string]: unknown}} props
 */
export function TextBox({ onInput, sends, ...attributes }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => {
    if (attributes.autofocus) box.current?.focus({ preventScroll: true });
  }, []);
  /** @param {KeyboardEvent} event */
  function send(event) {
    const converting = event.isComposing || event.keyCode === 229; // Enter then only confirms Japanese text
    if (!sends || event.key !== "Enter" || event.shiftKey || converting) return;
    event.preventDefault();
    box.current?.form?.requestSubmit();
  }
  const input = () => onInput(box.current?.value ?? "");
  return html`<textarea ref=${box} rows="2" onInput=${input} onKeyDown=${send} ...${attributes} />`;
}
