// What judging has cost, in tokens and in money, beside the budgets.

import { shareBar } from "../lib/charts.js";
import { fill, h } from "../lib/dom.js";
import { anyOf, field, filters } from "../lib/filters.js";
import { number, percent } from "../lib/format.js";
import { badge, card, choice, figures, heading, name, paged, table } from "../lib/parts.js";
import { vary } from "../lib/route.js";
import { empty, loaded } from "../lib/states.js";
import { scope } from "./scope.js";

const PAGE = 50;
const PERIODS = [
  ["1", "Today (UTC)"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
  ["365", "Last 365 days"],
];

const tokens = (row) => row.prompt_tokens + row.completion_tokens;

function dollars(cost) {
  if (cost === null) return h("span.quiet", "No price");
  const digits = cost >= 1 || !cost ? 2 : 4;
  const shown = cost && Math.max(cost, 0.0001);
  return shown.toLocaleString("en", {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: digits,
  });
}

function totals({ total, budgets }, all) {
  const [budget] = all ? [] : budgets;
  const today = budget && [
    number(budget.spent_today),
    h("p.quiet.small", `of ${number(budget.daily_tokens)} tokens`),
  ];
  return [
    figures(
      [
        ["Tokens", number(tokens(total))],
        [total.unpriced.length && total.cost ? "Cost, at least" : "Cost", dollars(total.cost)],
        ["Model calls", number(total.calls)],
        ["Tokens a call", number(Math.round(tokens(total) / (total.calls || 1)))],
        budget && ["Budget used today", today],
      ].filter(Boolean),
    ),
    total.unpriced.length > 0 &&
      h(
        "p.quiet",
        "No price is known for ",
        name(total.unpriced.join(", ")),
        ". Add it to ",
        h("code", "prices"),
        " in the roster.",
      ),
  ];
}

function byAgent({ spend: rows, total }, withTenant) {
  if (!rows.length) {
    return h(
      "div.card",
      empty("Nothing spent", "No model call fits this period and these filters."),
    );
  }
  const share = (row) => tokens(row) / (tokens(total) || 1);
  const columns = [
    withTenant && ["Tenant", (row) => name(row.tenant)],
    ["Agent", (row) => name(row.agent)],
    ["Model", (row) => name(row.model)],
    ["Share of tokens", (row) => shareBar(percent(share(row)), share(row)), "bar"],
    ["Calls", (row) => number(row.calls), "number"],
    ["Prompt tokens", (row) => number(row.prompt_tokens), "number"],
    ["Completion tokens", (row) => number(row.completion_tokens), "number"],
    ["Cost", (row) => dollars(row.cost), "number"],
  ].filter(Boolean);
  return h(
    "div.card",
    paged(rows, PAGE, (page) => table("Spend", columns, page)),
  );
}

const BUDGET_COLUMNS = [
  ["Tenant", ({ tenant }) => name(tenant)],
  ["Used", budgetBar, "bar"],
  ["Tokens today", (budget) => number(budget.spent_today), "number"],
  ["Daily budget", (budget) => number(budget.daily_tokens), "number"],
];

function budgetBar({ spent_today: spent, daily_tokens: limit }) {
  if (spent >= limit) return badge("failed", "Used up: events are deferred");
  return shareBar(percent(spent / limit), spent / limit);
}

const budgetCard = (budgets) =>
  budgets.length > 0 &&
  card(
    "Budgets, by UTC day",
    h(
      "div.flush",
      paged(budgets, PAGE, (page) => table("Budgets", BUDGET_COLUMNS, page), "budgets"),
    ),
  );

function filterForm(params, answer) {
  const day = (name) => h("input", { name, type: "date", value: answer[name], required: true });
  function apply({ since, until, ...rest }) {
    const moved = since !== answer.since || until !== answer.until;
    const [first, last] = [since, until].sort();
    location.assign(vary({ ...rest, ...(moved && { since: first, until: last, days: null }) }));
  }
  return filters(
    "Spend",
    apply,
    field("First day", day("since")),
    field("Last day", day("until")),
    field("Agent", anyOf("agent", answer.agents, params.agent)),
    field("Model", anyOf("model", answer.models, params.model)),
    h("button.primary", "Show"),
  );
}

export function spend(context) {
  const { all, control, tenant } = scope(context);
  const { params } = context;
  const { since, until, agent, model } = params;
  const days = PERIODS.some(([one]) => one === params.days) ? params.days : "30";
  const pick = (other) => location.assign(vary({ days: other, since: null, until: null }));
  const period =
    since || until
      ? choice("Period", [["", "Chosen days"], ...PERIODS], "", pick)
      : choice("Period", PERIODS, days, pick);
  const clear =
    (agent || model) && h("a", { href: vary({ agent: null, model: null }) }, "Clear filters");
  const form = h("div", filterForm(params, { since, until, agents: [], models: [] }));
  return [
    heading(
      "Spend",
      "Tokens as the providers count them, by UTC day, at today's prices.",
      clear,
      period,
      control,
    ),
    form,
    loaded(
      () => context.api("spend", { tenant, params: { days, since, until, agent, model } }),
      (answer) => {
        fill(form, filterForm(params, answer));
        return [totals(answer, all), byAgent(answer, all), budgetCard(answer.budgets)];
      },
    ),
  ];
}
