// One lesson in full: its words, the evidence for and against it, and its history.

import { outcomeBar, outcomeLegend } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { ago, count } from "../lib/format.js";
import { badge, facts, kindName, lessonText, name } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { timeline } from "./history.js";

const SOURCES = { work: "from its own work", decision: "a decision", refusal: "from a refusal" };
const SHOWN = 3;

/** Whether a run has contradicted a confirmed lesson since a person last ruled on it. */
function disputed({ id, review, contradictions, history = [], needs }) {
  if (review !== "confirmed" || !contradictions) return false;
  const last = history.find(
    ({ what, episode }) => episode === id && ["confirmed", "contradicted"].includes(what),
  );
  return (last?.what ?? needs) === "contradicted";
}

export function standing(episode) {
  if (episode.merged_into) return badge("merged");
  return h(
    "span.badges",
    episode.archived && badge("archived"),
    badge(disputed(episode) ? "contradicted" : episode.review),
  );
}

const part = (title, ...children) => h("section", h("h3", title), children);

/** The first few items, and the rest on request. */
function few(items, draw) {
  const rest = items.slice(SHOWN);
  return [
    h("ul", items.slice(0, SHOWN).map(draw)),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul", rest.map(draw))),
  ];
}

function contradictions(episode) {
  const one = ({ note, by, at }) =>
    h(
      "li",
      note ? lessonText(note) : "The run taught nothing else.",
      facts(by && name(by), ago(at)),
    );
  return h(
    "section.against",
    { "data-open": disputed(episode) },
    h("h3", `${count(episode.contradictions, "run")} followed this lesson and went poorly`),
    few(episode.contradicted_by, one),
  );
}

/** `history(offset)` fetches a later page of its history. */
export function lessonDetail(episode, history, decisionBar) {
  const { agent, steps, cases, merged_into: survivor } = episode;
  const agentLink = h("a", { href: link("lessons", { agent }) }, name(agent));
  const text = (value) => h("li", { dir: "auto" }, value);
  return [
    h(
      "article",
      { tabindex: 0, "aria-label": "Lesson and evidence" },
      h(
        "header",
        h("div.spread", h("h2", kindName(episode.kind)), standing(episode)),
        facts(agentLink, SOURCES[episode.source], ["first seen ", ago(episode.first_seen)]),
      ),
      h("blockquote", lessonText(episode.lesson)),
      survivor &&
        h(
          "a",
          { href: link("lessons", { agent, episode: survivor }) },
          "Read the lesson it joined",
        ),
      episode.contradictions > 0 && contradictions(episode),
      episode.seen > 0 &&
        part(
          `Seen in ${count(episode.seen, "piece")} of work`,
          outcomeBar(episode),
          outcomeLegend(episode),
        ),
      (steps.length > 0 || cases.length > 0) &&
        h(
          "div.pair",
          steps.length > 0 &&
            part(
              episode.steps_worked ? "Steps that worked" : "Latest steps (none has worked yet)",
              h("ol.steps", steps.map(text)),
            ),
          cases.length > 0 &&
            part("Cases, as masked", h("div.cases", few(cases.toReversed(), text))),
        ),
      part("History", timeline(episode, history)),
    ),
    decisionBar,
  ];
}
