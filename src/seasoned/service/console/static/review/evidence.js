// What later events say of a lesson: contradictions, and feedback on the work that taught it.

import { h } from "../lib/dom.js";
import { ago, count, dateAndTime } from "../lib/format.js";
import { facts, few, kindName, lessonText, name, outcome, terms } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { lessonLink } from "./standing.js";

export const eventLink = (key, text) => h("a", { href: link("events", { key }) }, text);

function taughtInstead({ agent, id }, { event, note }) {
  if (!event.lesson_id || event.lesson_id === id) return note ? lessonText(note) : "Nothing else";
  return lessonLink(agent, { id: event.lesson_id, text: event.lesson });
}

function contradiction(lesson, change) {
  const { event, note, by, at } = change;
  if (!event) return h("li", note && lessonText(note), facts(by && name(by), ago(at)));
  const feedback = event.type === "feedback";
  return h(
    "li",
    terms([
      [
        feedback ? "Feedback" : "Run",
        facts(
          outcome(event.outcome),
          event.kind ? kindName(event.kind) : "No kind",
          dateAndTime(event.time),
          eventLink(event.key, "Open the event"),
          feedback && eventLink(event.about, "Open the work"),
        ),
      ],
      event.cause && ["Went wrong", lessonText(event.cause)],
      ["Case", event.case ? lessonText(event.case) : h("span.quiet", "Not kept")],
      ["Taught instead", taughtInstead(lesson, change)],
    ]),
  );
}

export const feedbackNote = (agent, { key, outcome: went, time, lesson, lesson_id: id }) =>
  h(
    "div.note",
    facts(eventLink(key, "Feedback on this work"), outcome(went), ago(time)),
    lesson && (id ? lessonLink(agent, { id, text: lesson }) : lessonText(lesson)),
  );

export const workWithFeedback = (agent, { work, feedback }) =>
  h(
    "li",
    facts(eventLink(work.key, "Work"), `filed as ${work.outcome}`, dateAndTime(work.time)),
    work.case && lessonText(work.case),
    feedbackNote(agent, feedback),
  );

/** Why the runs of these history entries went poorly: each cause once, the most frequent first. */
export function causes(title, changes) {
  const standing = changes.filter((one) => !one.superseded);
  const events = standing.flatMap((one) => [one.event, one.feedback]).filter((one) => one?.cause);
  const distinct = new Map(events.map((one) => [one.key, one])).values();
  const groups = [...Map.groupBy(distinct, (one) => one.cause).values()];
  const item = ([latest, ...others]) =>
    h(
      "li",
      lessonText(latest.cause),
      facts(
        outcome(latest.outcome),
        others.length > 0 && count(others.length + 1, "run"),
        eventLink(latest.key, ago(latest.time)),
      ),
    );
  groups.sort((a, b) => b.length - a.length);
  return groups.length > 0 && h("section.causes", h("h3", title), few(groups, item));
}

export const contradictions = (lesson) =>
  h(
    "section.against",
    { "data-open": lesson.contradicted },
    h(
      "h3",
      count(lesson.contradictions, "contradiction"),
      !lesson.contradicted && lesson.review === "confirmed" && "; confirmed again since",
    ),
    few(lesson.contradicted_by, (change) => contradiction(lesson, change)),
  );
