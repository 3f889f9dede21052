// Whether recall helps: tickets that got experience, against those that were held out.

import { intervalChart, shareBar } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { count, number, percent, points, prose } from "../lib/format.js";
import { badge, card } from "../lib/parts.js";

const TITLE = "Does recall help?";
const NEEDS =
  "Its recalls and events must carry the same `ticket`, and its events a `status`. " +
  "Only tickets that recalled under the holdout count: their runs list `recalled`, even if empty.";
const INTERVAL =
  "The dot is the success rate with recall, less that without. The line is its 95% interval: " +
  "the true difference probably lies on it. Success is the `status` that a ticket reported, or " +
  "its feedback, and not the judge's outcome.";
const FINDINGS = {
  helps: ["worked", "It helps", "The whole interval is above zero."],
  hurts: [
    "failed",
    "It hurts",
    "The whole interval is below zero. Review the lessons whose runs went poorly.",
  ],
  unclear: [
    "unclear",
    "Not clear yet",
    "The interval includes zero, which does not show that there is no effect. More tickets " +
      "narrow it. Choose beforehand when to stop: waiting for a good day finds false effects.",
  ],
};

const ofTickets = (share) => `${number(share * 100)}% of its tickets`;

/** Why there is nothing to compare. */
function advice(agent, since) {
  if (agent?.learns === false) return "Its experience is off, so it recalls nothing to compare.";
  if (!agent?.holdout) {
    return (
      "Set `holdout: 0.1` for this agent in the roster. A tenth of its tickets then get no " +
      `experience, and the success rates of the two groups are compared here. ${NEEDS}`
    );
  }
  const none = `no ticket has counted ${since ? "in this range" : "yet"}`;
  return `The roster holds out ${ofTickets(agent.holdout)}, but ${none}. ${NEEDS}`;
}

function group(label, { tickets, succeeded, rate }, tone) {
  const result = `${number(succeeded)} of ${count(tickets, "ticket")} succeeded`;
  return h(
    "div.group",
    h(
      "div.spread",
      h("span", label, h("span.quiet", ` · ${result}`)),
      tickets > 0 && h("strong", percent(rate)),
    ),
    shareBar(result, rate ?? 0, tone),
  );
}

function effect({ difference, interval }, tone, meaning) {
  if (!interval) return h("p.quiet", "The comparison needs tickets in both groups.");
  const [low, high] = interval.map(points);
  const inWords = `${points(difference)} points with recall (95% interval ${low} to ${high})`;
  return [
    intervalChart(inWords, difference, interval, tone),
    h("p", `${inWords}. ${meaning}`),
    h("p.quiet.small", prose(INTERVAL)),
  ];
}

/** `agent` is its row in the list of agents, and `since` the start of the range, if it has one. */
export function holdout(comparison, agent, since) {
  if (!comparison) return card(TITLE, h("p.quiet", prose(advice(agent, since))));
  const [tone, finding, meaning] = FINDINGS[comparison.finding];
  const groups = agent?.holdout
    ? `${ofTickets(agent.holdout)}, picked at random, are held out: their recalls come back empty.`
    : "The holdout is off now. These tickets are from when it was on.";
  return h(
    "section.card.padded",
    h("div.spread", h("h2", TITLE), badge(tone, finding)),
    h("p.quiet", groups),
    group("With recall", comparison.with_recall, "worked"),
    group("Held out", comparison.held_out, "unclear"),
    effect(comparison, tone, meaning),
  );
}
