// Choosing or dropping files and folders.

import { html, useState } from "../vendor/preact.js";
import { Icon } from "./icon.js";
import { toastError } from "./toast.js";

/** @typedef {{path: string, file: File}} Chosen */

/** @param {FileSystemEntry} entry @returns {Promise<Chosen[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const next = () => new Promise((done, fail) => reader.readEntries(done, fail));
  const entries = [];
  for (let more = await next(); more.length; more = await next()) entries.push(...more);
  return (await Promise.all(entries.filter(({ name }) => !name.startsWith(".")).map(filesUnder))).flat();
}

/** @param {FileList | null} files */
const named = (files) => [...(files ?? [])].map((file) => ({ path: file.name, file }));

/**
 * It takes more files at any time.
 * @param {{label: string, hint?: string, onFiles: (files: Chosen[]) => void}} props
 */
export function DropZone({ label, hint, onFiles }) {
  const [over, setOver] = useState(false);
  const give = (/** @type {Chosen[]} */ files) => files.length && onFiles(files);
  /** @param {{currentTarget: HTMLInputElement}} event */
  function choose({ currentTarget: input }) {
    give(named(input.files));
    input.value = "";
  }
  /** @param {{dataTransfer: DataTransfer}} event */
  function drop({ dataTransfer }) {
    setOver(false);
    const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.length) Promise.all(entries.map(filesUnder)).then((found) => give(found.flat()), toastError);
    else give(named(dataTransfer.files));
  }
  const dragging = { onDragOver: () => setOver(true), onDragLeave: () => setOver(false), onDrop: drop };
  return html`
    <label class="drop ${over ? "over" : ""}" ...${dragging}>
      <input class="unseen" type="file" multiple onChange=${choose} />
      <${Icon} name="upload" />
      <strong>${label}</strong>
      ${hint && html`<span class="soft">${hint}</span>`}
    </label>`;
}

// A file that is dropped beside a zone would replace the page.
for (const kind of /** @type {const} */ (["dragover", "drop"])) {
  addEventListener(kind, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
