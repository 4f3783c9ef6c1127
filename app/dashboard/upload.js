// Choosing or dropping files and folders.

import { busily, field, h, select, t } from "./dom.js";

/** Each file under a dropped entry, with its path. */
async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const [reader, entries] = [entry.createReader(), []];
  for (let more; (more = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) entries.push(...more);
  return (await Promise.all(entries.filter((inner) => !inner.name.startsWith(".")).map(filesUnder))).flat();
}

export const encoding = () => field(t("Encoding", "文字コード"), h("input", { name: "encoding", placeholder: "cp932" }));

export const dateOrder = (attributes) =>
  field(t("Dates such as 03/04/05 are", "03/04/05 のような日付の順序"), select("date_order", [["", "—"], ["ymd", t("year, month, day", "年・月・日")], ["dmy", t("day, month, year", "日・月・年")], ["mdy", t("month, day, year", "月・日・年")]], attributes));

export const decimalMark = (attributes) =>
  field(t("The decimal mark is", "小数点の記号"), select("decimal", [["", "—"], [".", t("a point: 1,234.5", "ピリオド: 1,234.5")], [",", t("a comma: 1.234,5", "カンマ: 1.234,5")]], attributes));

/** `send` gets a FormData with the files, and with how to read them. */
export function dropZone(label, hint, send) {
  const input = h("input", { type: "file", multiple: true });
  const waiting = h("span.waiting", { role: "status" }, t("Sending and reading…", "送信して読み込んでいます…"));
  const zone = h("label.drop", input, h("strong", label), h("span.soft", hint), waiting);
  const options = h("details.small", h("summary", t("If a file is misread", "正しく読めないとき")), h("div.fields", encoding(), dateOrder(), decimalMark()));

  const upload = busily(zone, () => zone, async (found) => {
    const body = new FormData();
    for (const [name, file] of await found) body.append("files", file, name);
    for (const { name, value } of options.querySelectorAll("[name]")) if (value) body.append(name, value);
    input.value = "";
    if (body.has("files")) await send(body);
  });
  const named = (files) => [...files].map((file) => [file.name, file]);
  input.onchange = () => upload(named(input.files));
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = ({ dataTransfer }) => {
    zone.classList.remove("over");
    const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    upload(entries.length ? Promise.all(entries.map(filesUnder)).then((found) => found.flat()) : named(dataTransfer.files));
  };
  return h("div", zone, options);
}
