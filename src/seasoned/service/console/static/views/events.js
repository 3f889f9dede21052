// What became of events, and what to do about those that were not filed.

import { h } from "../lib/dom.js";
import { ago, number, prose, words } from "../lib/format.js";
import { heading, name, outcome, pager, table } from "../lib/parts.js";
import { offsetOf, vary } from "../lib/route.js";
import { empty, load } from "../lib/states.js";
import { scope } from "./scope.js";

const PAGE = 50;
const STATES = {
  failed: "An event fails if it cannot be read, or if its model gives no valid verdict.",
  deferred: "An event waits here, masked, while its model is out of reach or its agent is paused.",
  skipped: "An event is skipped when it has nothing to teach.",
  filed: "An event is filed once it has gone into an agent's experience.",
};
const ADVICE = {
  invalid_verdict: "Try the model with `seasoned eval judge`, then run `seasoned replay`.",
  internal_error: "See the worker's log, then run `seasoned replay`.",
  model_unavailable: "It is retried by itself. `seasoned doctor` helps to find the cause.",
  model_busy: "It waits its turn with the model.",
  over_budget: "Raise `budget` in the roster, or wait for the next UTC day.",
  paused: "Run `seasoned resume`.",
  no_model: "Name a model in the roster, then run `seasoned replay`.",
  no_kind: "Give the event a `responsibility` or an `intent:` label.",
};

const why = ({ reason, cause }) => [
  h("strong", words(reason ?? "filed")),
  cause && h("p", name(cause)),
  ADVICE[reason] && h("p.quiet", prose(ADVICE[reason])),
];

const where = ({ topic, partition, offset }) =>
  topic
    ? [h("code", topic), h("p.quiet", `partition ${partition}, offset ${offset}`)]
    : [h("span.quiet", "Over HTTP")];

const named = (value) => (value ? name(value) : h("span.quiet", "unknown"));

export function events(context) {
  const { api, params } = context;
  const { all, control, tenant } = scope(context);
  const offset = offsetOf(params);
  const columns = [
    ["When", ({ at }) => ago(at)],
    all && ["Tenant", (event) => named(event.tenant)],
    ["Agent", ({ agent, type }) => [named(agent), h("p.quiet", type)]],
    ["What happened", why, "long"],
    ["In Kafka", where],
  ].filter(Boolean);

  async function get() {
    const summary = await api("events/summary", { tenant });
    const firstWithAny = Object.keys(STATES).find((one) => summary[one]) ?? "failed";
    const state = Object.hasOwn(STATES, params.state) ? params.state : firstWithAny;
    const page = await api("events", { tenant, params: { state, offset, limit: PAGE } });
    return { summary, state, ...page };
  }

  function draw({ summary, state, events: rows, total }) {
    const tile = (one) =>
      h(
        "a.card",
        { href: vary({ state: one, offset: 0 }), "aria-current": one === state && "page" },
        outcome(one),
        h("strong", number(summary[one])),
      );
    const turn = (to) => location.assign(vary({ state, offset: to }));
    return [
      h("nav.figures", { "aria-label": "States" }, Object.keys(STATES).map(tile)),
      h(
        "div.card",
        total
          ? [
              table(`${words(state)} events`, columns, rows),
              pager({ offset, size: PAGE, shown: rows.length, total }, turn),
            ]
          : empty(`No ${state} events`, STATES[state]),
      ),
    ];
  }

  const about =
    "Every event ends in one state. Its id is not kept, so find it by its place in Kafka.";
  const region = h("div.stack");
  const refresh = () => load(region, get, draw);
  refresh();
  return [heading("Events", about, h("button", { onclick: refresh }, "Refresh"), control), region];
}
