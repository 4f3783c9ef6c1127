// The first screen: where files are dropped, and the data sets so far.

import { address, DropZone, Heading, html, Listing, t, useStore, when } from "../kit.js";
import { arrived, Uploads, upload } from "./uploads.js";

/** Where a data set is, or its version and date. @param {Pick<Dataset, "kind" | "version" | "created">} data */
export const origin = ({ kind, version, created }) =>
  version && created ? `${t("data-version", { version })} · ${when(created)}` : t("data-on-server", { kind });

export default function DatasetList() {
  const newest = useStore(arrived);
  const row = (/** @type {Dataset} */ data) => html`
    <li key=${data.id}>
      <a href=${address(`data/${data.id}`)}>${data.name}</a>
      ${data.owner && html`<span class="badge">${t("data-shared", { owner: data.owner })}</span>`}
      <span class="soft">${origin(data)}</span>
    </li>`;
  const list = (/** @type {Dataset[]} */ items) => html`
    <h2>${t("data-yours")}</h2>
    <ul class="items">${items.map(row)}</ul>`;
  return html`
    <${Heading} title=${t("data-title")} below=${t("data-lead")} />
    <${DropZone} label=${t("upload-drop")} hint=${t("upload-formats")} onFiles=${upload} />
    <${Uploads} dataset=${null} />
    <${Listing} key=${`${newest?.id}/${newest?.version}`} path="datasets">${list}<//>`;
}
