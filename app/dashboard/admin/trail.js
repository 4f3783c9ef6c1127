// The audit trail, the newest first.

import { money } from "../account/views.js";
import { address, Button, count, Empty, Field, html, Listing, replace, Select, t, when } from "../kit.js";
import { Grid } from "./grid.js";

const ACTIONS = [
  ...["ask", "view", "download", "create", "change", "delete", "share", "unshare", "publish", "unpublish"],
  ...["make-token", "revoke-token", "sign-in", "set-budget", "shut-out"],
];

/** @param {any} entry */
function particulars({ query, member_display: member, role, kind, file, call, token, action }) {
  const what = query ?? file ?? (role ? t("admin-member-as", { member, role, kind }) : member);
  const text = what ?? (action !== "sign-in" && call?.replace(/^\w+ \/v1\/|\/\{.+?\}/g, "").replaceAll("/", " › "));
  const badge = token && html`<span class="badge">${t("admin-token")}</span>`;
  return html`<span class="admin-words">${text} ${badge}</span>`;
}

/** @param {{query: Record<string, string>}} props */
export function Trail({ query: { person, dataset, action } }) {
  const chosen = { person, dataset, action };
  const narrowed = (/** @type {Query} */ change) => address("admin/audit", { ...chosen, ...change });
  const row = (/** @type {any} */ entry) => [
    when(entry.time),
    html`<a href=${narrowed({ person: entry.person })}>${entry.display}</a>`,
    t("admin-action", { action: entry.action }),
    entry.dataset && html`<a href=${narrowed({ dataset: entry.dataset })}>${entry.dataset_name ?? entry.dataset}</a>`,
    particulars(entry),
    entry.action === "ask" && count(entry.input_tokens + entry.output_tokens),
    entry.cost !== null && money(entry.cost),
  ];
  const headings = [
    ...[t("admin-time"), t("admin-person"), t("admin-deed"), t("admin-data")],
    ...[t("admin-particulars"), t("admin-tokens"), t("admin-cost")],
  ];
  const table = (/** @type {any[]} */ entries) =>
    html`<${Grid} label=${t("admin-trail")} headings=${headings} rows=${entries.map(row)} />`;
  const actions = [
    ["", t("admin-every-action")],
    ...ACTIONS.map((each) => [each, t("admin-action", { action: each })]),
  ];
  const choose = (/** @type {string} */ value) => replace("admin/audit", { ...chosen, action: value || null });
  return html`
    <div class="row end apart">
      <${Field} label=${t("admin-deed")}><${Select} options=${actions} value=${action ?? ""} onChange=${choose} /><//>
      ${person && html`<${Button} icon="close" href=${narrowed({ person: null })}>${t("admin-every-person")}<//>`}
      ${dataset && html`<${Button} icon="close" href=${narrowed({ dataset: null })}>${t("admin-all-data")}<//>`}
    </div>
    <${Listing} path="audit" query=${chosen} empty=${html`<${Empty} icon="search">${t("admin-no-entries")}<//>`}>
      ${table}
    <//>`;
}
