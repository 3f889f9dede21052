// A lesson in brief: its standing, its use, and the way to it.

import { h } from "../lib/dom.js";
import { count, number, sum } from "../lib/format.js";
import { OUTCOMES, badge, lessonText } from "../lib/parts.js";
import { current, link } from "../lib/route.js";

/** What a lesson rests on, the strongest first. */
export const BASES = {
  staff: "a staff member's word",
  observed: "what a run showed",
  claimed: "an outsider's word",
  agent: "the agent's own word",
};

/** Why a lesson is held: in brief, and in full. */
export const HOLDS = {
  claimed: [
    "Rests only on an outsider's word",
    "Only an outsider said so, such as a customer or a fetched page. Check it before you confirm.",
  ],
  challenger: [
    "Would replace an established lesson",
    "It would replace a repeated or confirmed lesson.",
  ],
  returning: [
    "The same advice was retired before",
    "The same advice was retired after a poor run. More work has to repeat it, or you confirm it.",
  ],
};

const isCurrent = (lesson) =>
  !(lesson.review === "retired" || lesson.replaced_by || lesson.merged_into || lesson.archived);

export const isHeld = (lesson) => Boolean(lesson.held) && isCurrent(lesson);
export const isLive = (lesson) => !lesson.held && isCurrent(lesson);

export function standing(lesson) {
  if (lesson.merged_into) return badge("merged");
  const replaced = lesson.replaced_by && lesson.review !== "retired";
  const doubt = (lesson.contradicted && "contradicted") || (isHeld(lesson) && "held");
  return h(
    "span.badges",
    lesson.needs === "failing" && badge("failing"),
    lesson.archived && badge("archived"),
    badge(replaced ? "replaced" : doubt || lesson.review),
  );
}

/** Runs by outcome, as a tally for the charts. */
export const tally = (outcomes) => ({ outcomes, seen: sum(OUTCOMES, (one) => outcomes[one]) });

export function timesGiven({ given }) {
  const { seen } = tally(given);
  return seen ? `given ${number(seen)}×, ${number(given.worked)} worked` : "never given";
}

/** A failing lesson's runs against the rest. */
export const failure = ({ runs, other_runs: others }) =>
  `${number(runs.succeeded)} of its ${count(runs.tickets, "run")} worked, against ` +
  `${number(others.succeeded)} of ${count(others.tickets, "other")}`;

export const lessonLink = (agent, { id, text }, tenant = current().params.tenant) =>
  h("a", { href: link("lessons", { tenant, agent, lesson: id }) }, lessonText(text));
