// Signing in, and the account's place in the header.

import { Button, Field, Form, focused, Heading, html, keptInTab, Notice, t, useStore } from "../kit.js";
import { session, signIn, signOut } from "./session.js";

export function SignIn() {
  const { wrongKey } = useStore(session);
  return html`
    <section class="card stack narrow">
      <${Heading} title=${t("account-sign-in")} />
      <${Form} onSubmit=${(/** @type {{key: string}} */ { key }) => signIn(key.trim())}>
        <${Field} label=${t("account-key")} hint=${t("account-key-hint")}>
          <input type="password" name="key" required pattern=" *[!-~]+ *"
            autocomplete="current-password" ref=${focused} />
        <//>
        <${Button} kind="primary" type="submit">${t("account-sign-in")}<//>
      <//>
      ${wrongKey && html`<${Notice} kind="bad" role="alert">${t("account-wrong-key")}<//>`}
    </section>`;
}

export function Account() {
  useStore(session);
  return keptInTab.get("key") && html`<${Button} kind="quiet" onClick=${signOut}>${t("account-sign-out")}<//>`;
}
