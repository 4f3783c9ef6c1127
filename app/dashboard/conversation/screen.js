// A question and its follow-ups, on one page. The address names any run of it.

import { ShareButton } from "../account/share.js";
import {
  ApiError,
  address,
  Button,
  confirmed,
  Empty,
  get,
  go,
  Heading,
  html,
  isAnswered,
  isGoing,
  Loaded,
  Menu,
  Notice,
  remove,
  replace,
  Store,
  t,
  toast,
  useLayoutEffect,
  useLoad,
  useMemo,
  useState,
  useStore,
} from "../kit.js";
import { FollowUp } from "./follow.js";
import { TurnView } from "./turn.js";

const TURNS_AT_ONCE = 10;

/** @param {unknown} error */
function unlessRefused(error) {
  if (error instanceof ApiError && [403, 404].includes(error.status)) return null;
  throw error;
}

/**
 * The run is asked for at the same time, since it is the first to be shown.
 * @param {string} id @param {AbortSignal} signal @returns {Promise<{talk: Talk | null, run: Run | null}>}
 */
async function conversationOf(id, signal) {
  const [run, found] = await Promise.all([
    get(`runs/${id}`, { brief: true }, signal).catch(unlessRefused),
    get(`runs/${id}/conversation`, {}, signal).catch(unlessRefused),
  ]);
  // A conversation outlasts its first run, and a published result can be seen without its conversation.
  const talk = found ?? (await get(`conversations/${id}`, {}, signal).catch(unlessRefused));
  return { run, talk: talk ?? (run && { id, role: "viewer", owner: null, runs: [run] }) };
}

/** @param {{talk: Talk, last: Turn}} props */
function Title({ talk, last }) {
  async function erase() {
    const question = { title: t("talk-delete"), text: t("talk-delete-sure"), action: t("talk-delete-action") };
    if (!(await confirmed(question))) return;
    await remove(`conversations/${talk.id}`);
    go("history");
  }
  const items = [
    !!navigator.clipboard && {
      label: t("talk-copy-link"),
      icon: "link",
      action: () => navigator.clipboard.writeText(location.href).then(() => toast(t("talk-copied"))),
    },
    talk.role === "owner" && { label: t("talk-delete"), icon: "trash", danger: true, action: erase },
  ];
  return html`
    <div class="row apart">
      <div class="row soft">
        ${
          last.dataset_role &&
          html`<${Button} kind="quiet" small icon="left" href=${address(`data/${last.dataset}`)}>
            ${last.dataset_name}
          <//>`
        }
        ${talk.owner && t("talk-shared-by", { owner: talk.owner })}
      </div>
      <div class="row tight">
        ${talk.runs[0].created && html`<${ShareButton} kind="conversation" id=${talk.id} />`}
        ${items.some(Boolean) && html`<${Menu} label=${t("talk-actions")} items=${items} />`}
      </div>
    </div>
    <${Heading} title=${talk.runs[0].query} />`;
}

/** @param {{talk: Talk, current: string, run: Run | null, reload: () => void}} props */
function Thread({ talk, current, run, reload }) {
  const endings = useMemo(() => new Store(/** @type {Record<string, RunStatus>} */ ({})), []);
  const ended = useStore(endings);
  const turns = talk.runs.map((turn) => ({ ...turn, status: ended[turn.id] ?? turn.status }));
  const last = turns[turns.length - 1];
  const place = turns.findIndex(({ id }) => id === current);
  const [from, setFrom] = useState(Math.max(0, Math.min(Math.max(0, place), turns.length - TURNS_AT_ONCE)));
  const [chosen, choose] = useState("");

  // A training whose goal led to a forecast is listed as a model, and ends as an analysis.
  const open = turns.filter((turn) => (turn.id === run?.id ? run : turn).kind === "analysis" && !turn.withheld);
  const answer = open.findLast((turn) => isAnswered(turn) || isGoing(turn));
  const parent = open.find(({ id }) => id === chosen) ?? answer;
  const hasData = (/** @type {Turn} */ turn) => !turn.dataset || !!turn.dataset_role;

  /** @param {Turn} turn @param {number} number */
  function draw(turn, number) {
    /** @type {Setting} */
    const setting = {
      turn,
      before: turns[number - 1],
      canAsk: talk.role !== "viewer" && hasData(turn),
      onEnd: (status) => endings.set({ ...endings.value, [turn.id]: status }),
      onFollow: turn === answer ? undefined : () => choose(turn.id),
      onDelete() {
        const other = turns.findLast(({ id }) => id !== turn.id);
        if (!other) go("history");
        else if (turn.id === current) replace(`runs/${other.id}`);
        else reload();
      },
    };
    const loaded = run?.id === turn.id ? run : undefined;
    const shown = { setting, loaded, current: turn.id === current };
    return number >= Math.min(from, turns.length - 1) && html`<${TurnView} key=${turn.id} ...${shown} />`;
  }

  function foot() {
    if (talk.role === "viewer") return html`<p class="soft">${t("talk-read-only")}</p>`;
    if (parent && hasData(parent)) {
      const picked = parent !== answer;
      return html`<${FollowUp} ...${{ talk, parent, picked, endings }} onUnpick=${() => choose("")} />`;
    }
    const another = html`<${Button} href=${address(`data/${last.dataset}`)}>${t("talk-ask-another")}<//>`;
    return last.dataset_role && html`<div class="row">${another}</div>`;
  }
  const earlier = () => setFrom(Math.max(0, from - TURNS_AT_ONCE));
  return html`
    <div class="talk stack">
      <${Title} talk=${talk} last=${last} />
      ${!hasData(last) && talk.role !== "viewer" && html`<${Notice} items=${[t("talk-data-gone")]} />`}
      ${from > 0 && html`<${Button} icon="up" onClick=${earlier}>${t("talk-earlier", { count: from })}<//>`}
      ${turns.map(draw)}
      ${foot()}
    </div>`;
}

/** @param {ScreenProps} props */
export default function Conversation({ parts: [id] }) {
  const load = useLoad((signal) => conversationOf(id, signal), [id]);
  const model = load.value?.run?.kind === "model" && load.value.run.id === id;
  useLayoutEffect(() => {
    if (model) replace(`models/${id}`);
  }, [model]);
  /** @param {{talk: Talk | null, run: Run | null}} found */
  function draw({ talk, run }) {
    if (talk) return html`<${Thread} key=${talk.id} talk=${talk} run=${run} current=${id} reload=${load.reload} />`;
    return html`
      <${Heading} title=${t("talk-missing")} />
      <${Empty} icon="search">${t("talk-missing-why")}<a href="#/history">${t("talk-go-to-history")}</a><//>`;
  }
  return !model && html`<${Loaded} load=${load}>${draw}<//>`;
}
