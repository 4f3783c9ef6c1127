// The frame around every screen: the header, the sign-in, the language and the theme.

import { session } from "./account/session.js";
import { Account, SignIn } from "./account/views.js";
import {
  address,
  applyTheme,
  Button,
  Confirmation,
  Empty,
  embedded,
  Heading,
  html,
  Icon,
  keptInBrowser,
  Loading,
  language,
  Problem,
  render,
  route,
  speak,
  Toasts,
  t,
  theme,
  useErrorBoundary,
  useLayoutEffect,
  useLoad,
  useRef,
  useStore,
} from "./kit.js";

const ICON = new URL("icon.svg", import.meta.url).href;

function focusContent() {
  const main = document.querySelector("main");
  if (!main?.contains(document.activeElement)) main?.focus({ preventScroll: true });
}

/** @param {{place?: string}} props */
function Places({ place }) {
  const places = [
    ["", "data", t("page-data")],
    ["history", "clock", t("page-history")],
    ["boards", "board", t("page-boards")],
    ["models", "model", t("page-models")],
    ...(session.value.admin ? [["admin", "people", t("page-admin")]] : []),
  ];
  const link = (/** @type {string[]} */ [path, icon, label]) => html`
    <a href=${address(path)} aria-current=${path === place ? "page" : undefined}><${Icon} name=${icon} />${label}</a>`;
  return html`<nav aria-label=${t("page-places")}>${places.map(link)}</nav>`;
}

function Header() {
  const otherLanguage = language.value === "ja" ? "en" : "ja";
  const otherTheme = theme.value === "dark" ? "light" : "dark";
  async function switchLanguage() {
    await speak(otherLanguage);
    keptInBrowser.set("language", otherLanguage);
  }
  function switchTheme() {
    applyTheme(otherTheme);
    keptInBrowser.set("theme", otherTheme);
  }
  const themeIcon = otherTheme === "dark" ? "moon" : "sun";
  return html`
    <header class="top">
      <button type="button" class="button skip" onClick=${focusContent}>${t("page-skip")}</button>
      <a class="brand" href="#/"><img src=${ICON} alt="" />dsstar</a>
      ${!session.value.needed && html`<${Places} place=${route.value.place} />`}
      <div class="row tight">
        <${Button} kind="quiet" lang=${otherLanguage} onClick=${switchLanguage}>${t("page-other-language")}<//>
        <${Button} kind="quiet" icon=${themeIcon} label=${t(`page-theme-${otherTheme}`)} onClick=${switchTheme} />
        <${Account} />
      </div>
    </header>`;
}

const Missing = () => html`
  <${Heading} title=${t("page-missing")} />
  <${Empty} icon="search"><a href="#/">${t("page-go-to-data")}</a><//>`;

/** @param {import("./core/router.js").Route} props */
function Screen({ module, parts, query }) {
  const [broken] = useErrorBoundary((error) => reportError(error));
  const load = useLoad(async () => (module ? await import(`./${module}.js`) : { default: Missing }), [module]);
  if (broken || load.error) {
    // A module that failed once fails until the page is loaded again.
    return html`<${Problem} error=${new Error(t("page-broken"))} retry=${() => location.reload()} />`;
  }
  return load.value ? html`<${load.value.default} parts=${parts} query=${query} />` : html`<${Loading} />`;
}

function Frame() {
  useStore(language);
  useStore(theme);
  const { needed } = useStore(session);
  const now = useStore(route);
  // A screen keeps its state while only its tab or query changes. A conversation keeps it from one run to the next.
  const key = now.module === "conversation/screen" ? now.module : `${now.module}/${now.parts[0]}`;
  const firstKey = useRef(/** @type {string | null} */ (key));
  useLayoutEffect(() => {
    if (key === firstKey.current) return;
    firstKey.current = null;
    scrollTo(0, 0);
    focusContent();
  }, [key]);
  return html`
    ${!embedded && html`<${Header} />`}
    <main class=${embedded ? "stack bare" : "stack"} tabindex="-1">
      ${needed ? html`<${SignIn} />` : html`<${Screen} key=${key} ...${now} />`}
    </main>
    <${Toasts} />
    <${Confirmation} />`;
}

const { module, query } = route.value;
if (module) import(`./${module}.js`).catch(() => {}); // beside the words; the screen tells of a failure
applyTheme(embedded ? query.theme : null);
await speak(embedded ? query.language : null);
document.body.replaceChildren();
render(html`<${Frame} />`, document.body);
