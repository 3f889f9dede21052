// Whether recall helps: tickets that got experience, against those that were held out.

import { intervalChart, shareBar } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { count, number, percent, prose } from "../lib/format.js";
import { badge, card } from "../lib/parts.js";

const TITLE = "Does recall help?";
const UNSET =
  "Set `holdout: 0.1` in the roster. A tenth of tickets then get no experience, " +
  "and the success rates of the two groups are compared here.";
const FINDINGS = {
  helps: ["worked", "It helps"],
  hurts: ["failed", "It hurts"],
  unclear: ["unclear", "No clear effect"],
};

const points = (share) =>
  (share * 100)
    .toLocaleString("en", {
      signDisplay: "exceptZero",
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    })
    .replace("-", "−");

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

function effect({ difference, interval }, tone) {
  if (!interval) return h("p.quiet", "The comparison needs tickets in both groups.");
  const [low, high] = interval.map(points);
  const inWords = `${points(difference)} points with recall (95% interval ${low} to ${high})`;
  return [intervalChart(inWords, difference, interval, tone), h("p", inWords)];
}

export function holdout(comparison) {
  if (!comparison) return card(TITLE, h("p.quiet", prose(UNSET)));
  const [tone, finding] = FINDINGS[comparison.finding];
  return h(
    "section.card.padded",
    h("div.spread", h("h2", TITLE), badge(tone, finding)),
    group("With recall", comparison.with_recall, "worked"),
    group("Held out", comparison.held_out, "unclear"),
    effect(comparison, tone),
  );
}
