// What the API lists a page at a time.

import { get } from "../core/api.js";
import { useLoad } from "../core/hooks.js";
import { t } from "../core/words.js";
import { html } from "../vendor/preact.js";
import { Button } from "./button.js";
import { Loaded } from "./status.js";

/**
 * The child is a function that draws all the items so far; it also gets one that loads them afresh.
 * @param {{path: string, query?: Query, empty?: Children, children: (items: any[], reload: () => void) => Children}}
 * props
 */
export function Listing({ path, query, empty, children }) {
  const load = useLoad((signal) => get(path, query, signal), [path, JSON.stringify(query)]);
  async function more() {
    const page = await get(path, { ...query, cursor: load.value.next });
    load.set({ items: [...load.value.items, ...page.items], next: page.next });
  }
  const draw = (/** @type {{items: any[], next: string | null}} */ { items, next }) => html`
    ${items.length ? children(items, load.reload) : empty}
    ${next && !load.loading && html`<div class="row"><${Button} onClick=${more}>${t("page-show-more")}<//></div>`}`;
  return html`<${Loaded} load=${load}>${draw}<//>`;
}
