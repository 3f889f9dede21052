// The rows of a list of lessons.

import { h } from "../lib/dom.js";
import { ago, count, number } from "../lib/format.js";
import { facts, kindName, lessonText, name } from "../lib/parts.js";
import { HOLDS, failure, isLive, standing, timesGiven } from "./standing.js";

const counts = (lesson) => [
  lesson.seen > 0 && `taught ${number(lesson.seen)}×`,
  timesGiven(lesson),
];

const kindAndText = (lesson) => [
  h("span.spread", h("span.kind", kindName(lesson.kind)), standing(lesson)),
  lessonText(lesson.text),
];

/** For a list in order of relevance: each row names its kind. */
export const rowWithKind = (lesson) => [
  kindAndText(lesson),
  facts(...counts(lesson), ago(lesson.last_seen)),
];

function whyQueued(lesson) {
  if (lesson.needs === "failing") return failure(lesson);
  if (lesson.contradicted) return `${count(lesson.contradictions, "contradiction")} to answer`;
  if (lesson.held) return HOLDS[lesson.held][0];
  return lesson.review !== "confirmed" && "In recall, and nobody has checked it";
}

export const queueRow = (lesson) => [
  kindAndText(lesson),
  h("span.why.small", { "data-tone": lesson.needs }, whyQueued(lesson)),
  facts(name(lesson.agent), ...counts(lesson)),
];

/** For a list under its kind's heading. `others` may hold the lesson that replaced this one. */
export function rowInKind(lesson, others) {
  const successor = others.find(({ id }) => id === lesson.replaced_by);
  return [
    h(isLive(lesson) ? "span" : "span.quiet", lessonText(lesson.text)),
    successor && h("span.successor.quiet.small", "Replaced by: ", name(successor.text)),
    h("span.spread", facts(...counts(lesson)), standing(lesson)),
  ];
}
