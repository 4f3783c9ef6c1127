// Every conversation, grouped by its data set, and a search through all their questions.

import { address, Empty, Heading, html, Icon, Listing, replace, t, useEffect, useState } from "../kit.js";
import { rows } from "./list.js";

const TYPING_MILLISECONDS = 200;
const MOST_SEARCHED_CHARS = 200;

/** @param {import("./list.js").Summary[]} talks */
function byDataset(talks) {
  const groups = Map.groupBy(talks, ({ dataset, dataset_name }) => (dataset_name ? dataset : !!dataset));
  return [...groups].map(([key, group]) => {
    const { dataset, dataset_name } = group[0];
    const title = dataset_name
      ? html`<a href=${address(`data/${dataset}`)}>${dataset_name}</a>`
      : t(dataset ? "history-data-gone" : "history-own-files");
    return html`
      <section key=${key} class="history-group stack tight">
        <h2><${Icon} name="data" />${title}</h2>
        ${rows(group)}
      </section>`;
  });
}

/** @param {ScreenProps} props */
export default function History({ query: { q = "" } }) {
  const [text, setText] = useState(q);
  useEffect(() => {
    if (q !== text.trim()) setText(q);
  }, [q]);
  useEffect(() => {
    if (q === text.trim()) return;
    const typing = setTimeout(() => replace("history", { q: text.trim() || null }), TYPING_MILLISECONDS);
    return () => clearTimeout(typing);
  }, [text]);
  const type = (/** @type {{currentTarget: HTMLInputElement}} */ event) => setText(event.currentTarget.value);
  const empty = q
    ? html`<${Empty} icon="search"><p role="status">${t("history-none-found", { text: q })}</p><//>`
    : html`<${Empty} icon="clock">${t("history-none")}<a href="#/">${t("page-go-to-data")}</a><//>`;
  return html`
    <${Heading} title=${t("page-history")}>
      <input type="search" class="history-search" aria-label=${t("history-search")} placeholder=${t("history-search")}
        maxlength=${MOST_SEARCHED_CHARS} value=${text} onInput=${type} />
    <//>
    <${Listing} path="conversations" query=${{ q: q || null }} empty=${empty}>${byDataset}<//>`;
}
