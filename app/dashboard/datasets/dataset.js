// A data set's screen: its heading, what is amiss with its version, and its tabs.

import { ShareButton } from "../account/share.js";
import { ForecastForm } from "../forecasts/form.js";
import {
  address,
  Button,
  Dialog,
  Form,
  get,
  go,
  Heading,
  html,
  Loaded,
  Menu,
  patch,
  remove,
  Tabs,
  t,
  useEffect,
  useLoad,
  useState,
} from "../kit.js";
import { Training } from "../models/training.js";
import { NameDialog } from "../ui/naming.js";
import { Asking } from "./asking.js";
import { Files } from "./files.js";
import { origin } from "./list.js";
import { Knowledge } from "./notes.js";
import { arrived, Uploads } from "./uploads.js";
import { Earlier, Versions, Warnings } from "./versions.js";

/** @param {DatasetProps} props */
const Predicting = ({ data }) => html`<${Training} dataset=${data} />`;
/** @param {DatasetProps} props */
const Forecasting = ({ data }) => html`<${ForecastForm} dataset=${data} />`;

/** By the part of the address that follows the ID. @param {Dataset} data @returns {[string, string, Function][]} */
function tabsOf(data) {
  /** @type {[string, string, Function][]} */
  const tabs = [
    ["", t("data-tab-ask"), Asking],
    ["definitions", t("data-tab-definitions"), Knowledge],
    ["forecast", t("forecasting-tab"), Forecasting],
    ["predict", t("data-tab-predict"), Predicting],
  ];
  return data.version ? [...tabs, ["versions", t("data-tab-versions"), Versions]] : tabs;
}

/** @param {{data: Dataset, onClose: () => void}} props */
function Deletion({ data, onClose }) {
  /** @param {{results?: string}} fields */
  async function erase({ results = "keep" }) {
    await remove(`datasets/${data.id}`, { results });
    go("");
  }
  return html`
    <${Dialog} title=${t("data-delete-title", { name: data.name })} onClose=${onClose}>
      <${Form} onSubmit=${erase}>
        <p>${t("data-delete-text")}</p>
        <label class="tick"><input type="checkbox" name="results" value="delete" />${t("data-delete-results")}</label>
        <div class="row end">
          <${Button} onClick=${onClose}>${t("page-cancel")}<//>
          <${Button} type="submit" kind="danger">${t("data-delete")}<//>
        </div>
      <//>
    <//>`;
}

/** @param {DatasetProps} props */
function Actions({ data, editable, show }) {
  const [dialog, open] = useState("");
  const close = () => open("");
  const rename = async (/** @type {string} */ name) => show(await patch(`datasets/${data.id}`, { name }));
  const renaming = html`
    <${NameDialog} title=${t("data-rename")} name=${data.name} onName=${rename} onClose=${close} />`;
  const items = [
    { label: t("data-rename"), icon: "edit", action: () => open("rename") },
    data.role === "owner" && { label: t("data-delete"), icon: "trash", danger: true, action: () => open("delete") },
  ];
  return html`
    <${ShareButton} kind="dataset" id=${data.id} />
    ${editable && data.version && html`<${Menu} label=${t("data-actions")} items=${items} />`}
    ${dialog === "rename" && renaming}
    ${dialog === "delete" && html`<${Deletion} data=${data} onClose=${close} />`}`;
}

/** @param {ScreenProps} props */
export default function DatasetScreen({ parts: [id, tab = ""], query: { version } }) {
  const load = useLoad((signal) => get(`datasets/${id}`, { version }, signal), [id, version]);
  useEffect(() => arrived.watch(() => arrived.value?.id === id && load.reload()), [id]);

  /** @param {Dataset} data */
  function screen(data) {
    const isNewest = !data.version || data.version === data.versions.at(-1);
    const props = { data, editable: isNewest && data.role !== "viewer", show: load.set };
    const tabs = tabsOf(data);
    const [current, , Part] = tabs.find(([name]) => name === tab) ?? tabs[0];
    const links = tabs.map(([name, label]) => ({
      label,
      href: address(`data/${id}/${name}`),
      current: name === current,
    }));
    const newest = html`
      ${data.version && html`<${Warnings} ...${props} />`}
      <${Tabs} label=${t("data-tabs")} tabs=${links} />
      <${Uploads} dataset=${id} />
      <${Part} ...${props} />`;
    return html`
      <${Heading} title=${data.name} below=${origin(data)}><${Actions} ...${props} /><//>
      ${isNewest ? newest : html`<${Earlier} data=${data} /><${Files} ...${props} />`}`;
  }
  return html`<${Loaded} load=${load}>${screen}<//>`;
}
