// For administrators: what each person has spent, against their budget; and the audit trail.

import { address, Heading, html, Tabs, t } from "../kit.js";
import { Trail } from "./trail.js";
import { Usage } from "./usage.js";

/** @param {ScreenProps} props */
export default function Admin({ parts: [tab], query }) {
  const showsTrail = tab === "audit";
  const tabs = [
    { label: t("admin-usage"), href: address("admin"), current: !showsTrail },
    { label: t("admin-trail"), href: address("admin/audit"), current: showsTrail },
  ];
  return html`
    <${Heading} title=${t("admin-title")} />
    <${Tabs} label=${t("admin-title")} tabs=${tabs} />
    ${showsTrail ? html`<${Trail} query=${query} />` : html`<${Usage} />`}`;
}
