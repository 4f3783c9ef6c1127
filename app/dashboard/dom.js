// Building blocks of every view. Text only ever becomes a text node, so no name, cell or reply can be markup.

export const language = () => localStorage.getItem("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");
export const t = (english, japanese) => (language() === "ja" ? japanese : english);

/** `tag` may carry classes, as in "p.soft". An attribute that starts with "on" is a listener. */
export function h(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...parts);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null && child !== ""));
  return element;
}

export const go = (...path) => (location.hash = address(...path));
export const address = (...path) => `#/${path.map(encodeURIComponent).join("/")}`;
export const link = (text, ...path) => h("a", { href: address(...path) }, text);
export const list = (items) => items.length > 0 && h("ul", items.map((item) => h("li", item)));
export const problem = (error) => h("p.notice.failed", { role: "alert" }, error.message);
export const count = (number) => number.toLocaleString("en-US");
export const when = (moment) => new Date(moment).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export function heading(text) {
  document.title = `${text} · dsstar`;
  return h("h1", text);
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** `options` are pairs of a value and its label. */
export function select(name, options, attributes = {}) {
  return h("select", { name, ...attributes }, options.map(([value, label]) => h("option", { value }, label)));
}

/** Does `work` once at a time. Meanwhile `control` shows that it is busy; an error appears after `place`. */
export function busily(control, place, work) {
  let shown;
  return async (...given) => {
    if (control.ariaBusy === "true") return;
    shown?.remove();
    control.ariaBusy = "true";
    try {
      await work(...given);
    } catch (error) {
      if (error.name !== "AbortError") place().after((shown = problem(error)));
    } finally {
      control.ariaBusy = "false";
    }
  };
}

export function button(label, work, kind = "") {
  const element = h(`button.${kind}`, { type: "button" }, label);
  element.onclick = busily(element, () => element.closest(".row") ?? element, () => work(element));
  return element;
}

export const removal = (label, question, work) => button(label, () => confirm(question) && work(), "danger");

/** `submit` gets the fields that are filled in, with the name and value of the button that was pressed. */
export function form(submit, ...children) {
  const element = h("form", ...children);
  const send = busily(element, () => element, submit);
  element.onsubmit = (event) => {
    event.preventDefault();
    send(Object.fromEntries([...new FormData(element, event.submitter)].filter(([, value]) => value !== "")), element);
  };
  return element;
}

/** Enter sends, unless it only confirms a Japanese conversion. */
export function questionBox(placeholder) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return h("textarea", { name: "query", rows: 2, required: true, placeholder, onkeydown });
}

/** A place that shows what `load` gives, and until then that it is waiting. */
export function later(load) {
  const place = h("div", h("p.soft", { role: "status" }, t("Loading…", "読み込み中…")));
  load().then((content) => fill(place, content), (error) => fill(place, problem(error)));
  return place;
}

export function folded(summary, build, open = false) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(fill(h("div"), build())), { once: true });
  details.open = open;
  return details;
}

export function badge(status) {
  const labels = {
    verified: t("Verified", "検証済み"),
    unverified: t("Not verified", "未検証"),
    failed: t("Failed", "失敗"),
    cancelled: t("Cancelled", "中止"),
    running: t("Running", "実行中"),
    queued: t("Waiting", "待機中"),
  };
  return h(`span.badge.${status}`, labels[status]);
}
