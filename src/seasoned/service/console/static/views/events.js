// Finding events, and having those that were not filed judged again.

import { h } from "../lib/dom.js";
import { anyOf, checkRange, offer, wanted } from "../lib/filters.js";
import { ago, count, number, sum, words } from "../lib/format.js";
import { heading, keyed, name, outcome, sure, table } from "../lib/parts.js";
import { link, vary } from "../lib/route.js";
import { empty, load } from "../lib/states.js";
import { agentLink, eventCard, place, whatHappened } from "./event.js";
import { filterForm } from "./event-filters.js";
import { scope } from "./scope.js";

const PAGE = 50;
const FILTERS = ["id", "key", "agent", "type", "reason", "since", "until"];
const RETRIED = ["failed", "deferred"];
const STATES = {
  failed: "An event fails if it cannot be read, or if its model gives no valid verdict.",
  deferred: "An event waits here, masked, until it can be judged.",
  skipped: "An event is skipped when it has nothing to teach.",
  filed: "An event is filed once it has gone into an agent's experience.",
};
const ABOUT = "Every event ends in one state. Find one by the id that it was sent with.";
const UNSEEN = "Check the id, the filters and the tenant. One that is still on Kafka has no state.";

function tiles(counts, state) {
  const tile = (one, label, rows) =>
    h(
      "a.card",
      { href: vary({ state: one, after: null }), "aria-current": one === state && "page" },
      label,
      h("strong", number(sum(rows, (row) => row.events))),
    );
  const inState = (one) => counts.filter((row) => row.state === one);
  return h(
    "nav.figures",
    { "aria-label": "States" },
    Object.keys(STATES).map((one) => tile(one, outcome(one), inState(one))),
    tile("all", "All", counts),
  );
}

/** Events come and go while they are read, so a page follows a row, and has no number. */
function pager({ events: rows, total, next }, after) {
  const turn = (key, label, to, possible) => {
    const onclick = () => location.assign(vary({ after: to }));
    return keyed(key, label, { disabled: !possible, onclick }, "button.plain");
  };
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span.quiet", `${number(rows.length)} of ${number(total)}`),
    (after || next) && [turn("[", "First page", null, after), turn("]", "Next page", next, next)],
  );
}

async function retryAll(api, tenant, order) {
  const lines = new Map();
  let queued = 0;
  let after;
  do {
    const answer = await api("events/retry", { tenant, method: "POST", body: { ...order, after } });
    queued += answer.queued;
    for (const one of answer.left)
      lines.set(one.meaning, (lines.get(one.meaning) ?? 0) + one.events);
    after = answer.next;
  } while (after);
  return [
    queued > 0 && `Queued ${count(queued, "event")} again. Refresh to see the result.`,
    ...[...lines].map(([meaning, events]) => `Not queued: ${count(events, "event")}. ${meaning}`),
  ];
}

export function events(context) {
  const { api, params } = context;
  const { all, control, tenant } = scope(context);
  const asked = wanted(FILTERS);
  const filtered = Object.keys(asked).length > 0;
  const reason = anyOf("reason", [], params.reason, words);
  const lookingUp = params.id || params.key;
  const [region, said] = [h("div.stack"), h("p.note", { role: "status", hidden: true })];
  const refresh = () => load(region, get, draw);

  async function retry(button, order) {
    button.disabled = true;
    const lines = await retryAll(api, tenant, order).catch((error) => [error.message]);
    said.textContent = lines.filter(Boolean).join(" ") || "Nothing was left to retry.";
    said.hidden = false;
    await refresh();
    said.scrollIntoView({ block: "nearest" });
  }

  const retryButton = ({ state, key }) =>
    RETRIED.includes(state) &&
    h("button", { onclick: ({ target }) => retry(target, { key }) }, "Retry");

  function retryAllButton(state, total) {
    async function onclick({ target }) {
      const cost = "Each is put to its model again, which costs tokens.";
      if (await sure(`Retry ${count(total, `${state} event`)}?`, cost, "Retry")) {
        await retry(target, { ...asked, state });
      }
    }
    return (
      RETRIED.includes(state) &&
      total > 1 &&
      h("div", h("button", { onclick }, `Retry all ${number(total)}`))
    );
  }

  async function get() {
    checkRange(asked);
    const anyReason = { ...asked, reason: null };
    const { reasons } = await api("events/reasons", { tenant, params: anyReason });
    const counts = reasons.filter((row) => !params.reason || row.reason === params.reason);
    const fullest = Object.keys(STATES).find((one) => counts.some((row) => row.state === one));
    const named = params.state === "all" || Object.hasOwn(STATES, params.state);
    const state = named ? params.state : lookingUp ? "all" : (fullest ?? "failed");
    const query = { ...asked, state: state !== "all" && state, after: params.after, limit: PAGE };
    return { reasons, counts, state, page: await api("events", { tenant, params: query }) };
  }

  function list(state, page) {
    const opened = ({ key, time }) =>
      h("a", { href: link("events", { only: params.only, key }) }, ago(time));
    const columns = [
      ["When", (event) => [opened(event), state === "all" && h("p", outcome(event.state))]],
      all && [
        "Tenant",
        (event) => (event.tenant ? name(event.tenant) : h("span.quiet", "unknown")),
      ],
      ["Agent", (event) => [agentLink(event), h("p.quiet.event-type", event.type)]],
      ["What happened", whatHappened, "long"],
      ["Came from", place],
      page.events.some((one) => RETRIED.includes(one.state)) && ["Action", retryButton],
    ].filter(Boolean);
    return h(
      "div.card.events",
      table(`${words(state)} events`, columns, page.events),
      pager(page, params.after),
    );
  }

  function nothing(state) {
    if (lookingUp) return empty("No such event", UNSEEN);
    const title = state === "all" ? "No events" : `No ${state} events`;
    return empty(title, filtered ? "None fits these filters." : (STATES[state] ?? ""));
  }

  function draw({ reasons, counts, state, page }) {
    const found = lookingUp
      ? page.events.map((event) => eventCard(event, retryButton(event)))
      : [retryAllButton(state, page.total), list(state, page)];
    offer(
      reason,
      reasons.map((row) => row.reason ?? ""),
      words,
    );
    return [!lookingUp && tiles(counts, state), page.total ? found : h("div.card", nothing(state))];
  }

  refresh();
  const clear =
    filtered && h("a", { href: link("events", { only: params.only }) }, "Clear filters");
  return [
    heading("Events", ABOUT, clear, h("button", { onclick: refresh }, "Refresh"), control),
    filterForm(params, reason),
    said,
    region,
  ];
}
