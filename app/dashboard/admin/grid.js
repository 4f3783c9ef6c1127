// A table whose cells may hold controls.

import { html } from "../kit.js";

/** @param {{label: string, headings: string[], rows: Children[][]}} props */
export const Grid = ({ label, headings, rows }) => html`
  <div class="scroller admin-grid" role="region" aria-label=${label} tabindex="0">
    <table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>
  </div>`;
