// The frame around every view: the address, the header, signing in, the language and the theme.

import { key, session } from "./api.js";
import { board } from "./board.js";
import { dataset } from "./dataset.js";
import { address, button, field, fill, form, h, heading, language, link, problem, t } from "./dom.js";
import { history, home, models } from "./lists.js";
import { run } from "./run.js";

const VIEWS = { "": home, data: dataset, runs: run, board, models, history };
const main = document.querySelector("main");

const isDark = () => (localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";

function header(current) {
  document.documentElement.lang = language();
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  const places = { "": t("Data", "データ"), board: t("Board", "ボード"), models: t("Models", "予測モデル"), history: t("History", "履歴") };
  const setting = (name, value, redraw) => () => {
    localStorage.setItem(name, value);
    redraw();
  };
  fill(
    document.querySelector("header"),
    button(t("Skip to the content", "本文へ移動"), () => main.focus(), "skip"),
    h("a.brand", { href: "#/" }, h("img", { src: "page/icon.svg", alt: "" }), "dsstar"),
    h("nav", Object.entries(places).map(([place, label]) => h("a", { href: address(place), "aria-current": place === current && "page" }, label))),
    h(
      "div.settings",
      button(h("span", { lang: t("ja", "en") }, t("日本語", "English")), setting("language", t("ja", "en"), show), "quiet"),
      button(isDark() ? t("Light", "ライト") : t("Dark", "ダーク"), setting("theme", isDark() ? "light" : "dark", () => header(current)), "quiet"),
      key() && button(t("Sign out", "サインアウト"), () => (sessionStorage.removeItem("key"), show()), "quiet"),
    ),
  );
}

function signIn() {
  const refused = key() && problem(new Error(t("That key is not known. Check it, and try again.", "そのキーは登録されていません。確かめて、もう一度試してください。")));
  sessionStorage.removeItem("key");
  session.view.abort();
  header();
  const input = h("input", { type: "password", name: "key", required: true, pattern: " *[!-~]+ *", autocomplete: "current-password" });
  const submit = (fields) => (sessionStorage.setItem("key", fields.key.trim()), show());
  const hint = t("The secret that your operator gave you. It is kept until you close this tab.", "管理者から受け取ったシークレットです。このタブを閉じるまで保持します。");
  fill(main, h("section.card.narrow", heading(t("Sign in", "サインイン")), form(submit, field(t("Key", "キー"), input, hint), h("button.primary", t("Sign in", "サインイン"))), refused));
  input.focus();
}

async function show(event) {
  session.view.abort();
  const { signal } = (session.view = new AbortController());
  const [name = "", ...rest] = location.hash.split("/").slice(1);
  header(name === "data" ? "" : name);
  fill(main, h("p.soft", { role: "status" }, t("Loading…", "読み込み中…")));
  try {
    if (!Object.hasOwn(VIEWS, name) || rest.some((part) => !/^\w[\w.%-]*$/.test(part))) throw new Error(t("There is no such page.", "そのページはありません。"));
    const content = await VIEWS[name](...rest.map(decodeURIComponent));
    if (signal.aborted) return;
    fill(main, content);
    if (event) (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
    scrollTo(0, 0);
  } catch (error) {
    if (error.status === 404) error.message = t("It has been deleted, or belongs to another key.", "削除されたか、別のキーのものです。");
    if (!signal.aborted) fill(main, heading(t("This cannot be shown", "表示できません")), problem(error), h("p.row", button(t("Try again", "再試行"), show), link(t("Go to your data", "データ一覧へ"), "")));
  }
}

session.onRefused = signIn;
session.redraw = show;
addEventListener("hashchange", show);
// A file that is dropped beside the zone would replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
show();
