// A picture that a script saved.

import { html, Loaded, useLoad } from "../kit.js";

/** @type {Record<string, string>} */
const TYPES = { png: "png", jpg: "jpeg", jpeg: "jpeg", gif: "gif", webp: "webp", svg: "svg+xml" };

const ending = (/** @type {string} */ name) => name.toLowerCase().split(".").at(-1) ?? "";

/** @param {string} name */
export const isPicture = (name) => Object.hasOwn(TYPES, ending(name));

/**
 * A `data:` address has no origin, so an SVG's own script gets nothing of the page even if it is opened in a tab.
 * @param {Blob} content @param {string} name @returns {Promise<string>}
 */
function dataAddress(content, name) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([content], { type: `image/${TYPES[ending(name)]}` }));
  return new Promise((done, fail) => {
    reader.onload = () => done(String(reader.result));
    reader.onerror = () => fail(reader.error);
  });
}

/** @param {{name: string, alt: string, source: AnswerSource}} props */
export function Picture({ name, alt, source }) {
  const load = useLoad(async () => dataAddress(await source.file(name), name), [name]);
  const image = (/** @type {string} */ src) => html`<img class="picture" src=${src} alt=${alt} />`;
  return html`<${Loaded} load=${load}>${image}<//>`;
}
