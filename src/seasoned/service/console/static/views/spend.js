// The tokens that judging has cost.

import { shareBar } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { number, percent, sum } from "../lib/format.js";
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

function draw(rows, withTenant) {
  if (!rows.length) {
    return h("div.card", empty("Nothing spent", "No model has judged an event in this period."));
  }
  const total = sum(rows, tokens);
  const calls = sum(rows, (row) => row.calls);
  const share = (row) => tokens(row) / (total || 1);
  const columns = [
    withTenant && ["Tenant", (row) => name(row.tenant)],
    ["Agent", (row) => name(row.agent)],
    ["Model", (row) => name(row.model)],
    ["Share", (row) => shareBar(percent(share(row)), share(row)), "bar"],
    ["Calls", (row) => number(row.calls), "number"],
    ["Prompt tokens", (row) => number(row.prompt_tokens), "number"],
    ["Completion tokens", (row) => number(row.completion_tokens), "number"],
  ].filter(Boolean);
  return [
    figures([
      ["Tokens", number(total)],
      ["Model calls", number(calls)],
      ["Tokens a call", number(Math.round(total / (calls || 1)))],
    ]),
    h(
      "div.card",
      paged(rows, PAGE, (page) => table("Spend", columns, page)),
    ),
  ];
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
      paged(budgets, PAGE, (page) => table("Budgets", BUDGET_COLUMNS, page)),
    ),
  );

export function spend(context) {
  const { all, control, tenant } = scope(context);
  const days = PERIODS.some(([one]) => one === context.params.days) ? context.params.days : "30";
  const period = choice("Period", PERIODS, days, (other) => location.assign(vary({ days: other })));
  return [
    heading(
      "Spend",
      "Model tokens by agent and model, as the providers count them.",
      period,
      control,
    ),
    loaded(
      () => context.api("spend", { tenant, params: { days } }),
      (answer) => [draw(answer.spend, all), budgetCard(answer.budgets)],
    ),
  ];
}
