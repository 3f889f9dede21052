// One event: as cells of a list, and as a card with its verdicts.

import { h } from "../lib/dom.js";
import { ago, count, prose, words } from "../lib/format.js";
import { facts, kindName, name, outcome } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { lessonLink } from "../review/standing.js";

export const agentLink = ({ tenant, agent }) =>
  agent
    ? h("a", { href: link("lessons", { tenant, agent }) }, name(agent))
    : h("span.quiet", "unknown");

const eventLink = (tenant, key, text) => h("a", { href: link("events", { tenant, key }) }, text);

const kindLink = (tenant, { agent, kind }) =>
  h("a", { href: link("lessons", { tenant, agent, kind }) }, kindName(kind));

function lessonLinks(tenant, { agent, lessons }) {
  if (!lessons.length) return h("span.quiet", "No lesson");
  return lessons.map(({ id, text }) =>
    lessonLink(agent, { id, text: text ?? "Agrees with an earlier lesson" }, tenant),
  );
}

export const place = ({ topic, partition, offset }) =>
  topic
    ? [h("code", topic), h("p.quiet", `partition ${partition}, offset ${offset}`)]
    : h("span.quiet", "An HTTP request");

const waiting = ({ waiting_since: since, attempts }) =>
  since && h("p.waiting", "First deferred ", ago(since), `; tried ${count(attempts, "time")}.`);

const why = (event) =>
  event.reason && [
    h("p", h("strong", words(event.reason)), ". ", event.meaning),
    event.cause && h("p.sentence", name(event.cause)),
    waiting(event),
    h("p.quiet", prose(event.advice)),
  ];

export const whatHappened = (event) => [
  event.verdicts.map((one) => [
    h(
      "p",
      facts(
        outcome(one.outcome),
        one.kind && kindName(one.kind),
        one.agent !== event.agent && name(one.agent),
      ),
    ),
    lessonLinks(event.tenant, one),
  ]),
  event.feedback.slice(0, 1).map((one) => h("p", "After feedback: ", outcome(one.outcome))),
  why(event),
];

const listed = (selector, pairs) =>
  h(
    selector,
    pairs.filter(([, value]) => value).map(([label, value]) => [h("dt", label), h("dd", value)]),
  );

const verdictFacts = (tenant, verdict) =>
  listed("dl.event-facts.verdict", [
    ["Verdict", [outcome(verdict.outcome), " for ", agentLink({ tenant, agent: verdict.agent })]],
    ["About", verdict.about && eventLink(tenant, verdict.about, "The work that it is about")],
    ["Kind", verdict.kind && kindLink(tenant, verdict)],
    ["Went wrong", verdict.cause && name(verdict.cause)],
    ["Case", verdict.case && name(verdict.case)],
    ["Steps", verdict.steps.length > 0 && name(verdict.steps.join(" → "))],
    ["Lesson", lessonLinks(tenant, verdict)],
    ["Judged by", verdict.model ? name(verdict.model) : "No model"],
  ]);

const feedbackFacts = (tenant, feedback) =>
  listed(
    "dl.event-facts.verdict.feedback",
    feedback.map((one, n) => [
      n ? "Earlier" : "Feedback",
      [
        h("p", facts(outcome(one.outcome), eventLink(tenant, one.event, ago(one.time)))),
        lessonLinks(tenant, one),
        n === 0 && h("p.quiet", "The newest feedback decides how this work went."),
      ],
    ]),
  );

export const eventCard = (event, action) =>
  h(
    "section.card.padded",
    h("div.spread", h("h2", outcome(event.state), ` ${event.type}`), action),
    listed("dl.event-facts", [
      ["Agent", [agentLink(event), event.tenant && [" in ", name(event.tenant)]]],
      ["Event time", [new Date(event.time).toLocaleString(), " (", ago(event.time), ")"]],
      ["Came from", place(event)],
      ["Why", why(event)],
    ]),
    event.verdicts.map((one) => verdictFacts(event.tenant, one)),
    event.feedback.length > 0 && feedbackFacts(event.tenant, event.feedback),
  );
