// Asking for a name.

import { t } from "../core/words.js";
import { html, useState } from "../vendor/preact.js";
import { Button } from "./button.js";
import { Dialog } from "./dialog.js";
import { Field, Form } from "./form.js";

/** @param {{title: string, name?: string, onName: (name: string) => Promise<unknown>, onClose: () => void}} props */
export function NameDialog({ title, name = "", onName, onClose }) {
  const [text, write] = useState(name);
  async function submit() {
    await onName(text.trim());
    onClose();
  }
  const input = (/** @type {{currentTarget: HTMLInputElement}} */ event) => write(event.currentTarget.value);
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      <${Form} onSubmit=${submit}>
        <${Field} label=${t("data-name")}>
          <input value=${text} onInput=${input} required maxlength="200" pattern=".*\\S.*" />
        <//>
        <div class="row end">
          <${Button} onClick=${onClose}>${t("page-cancel")}<//>
          <${Button} type="submit" kind="primary">${t("data-save")}<//>
        </div>
      <//>
    <//>`;
}
