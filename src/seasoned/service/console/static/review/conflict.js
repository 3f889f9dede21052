// Lessons that cannot both be followed, side by side.

import { lessonPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { ago, number, words } from "../lib/format.js";
import { facts, lessonText } from "../lib/parts.js";
import { isLive, lessonLink, standing, timesGiven } from "./standing.js";

const CHOICES =
  "“Keep the old” retires the new one. “Take the new” confirms it in the old one's place. " +
  "“Both hold” confirms it beside the old one, and the agent is given both.";
const CHOICES_IF_REPLACED =
  "“Keep the old” confirms it in the new one's place. “Take the new” retires the old one. " +
  "“Both hold” confirms it beside the new one, and the agent is given both.";

/** The `older` and `newer` sides, if it is in a conflict. A decision goes to the `subject`. */
export async function conflictOf(api, lesson) {
  if (lesson.merged_into || lesson.review === "retired") return null;
  const between = (subject, rivals = subject.would_replace) =>
    subject.replaced_by
      ? { subject, older: [subject], newer: rivals }
      : { subject, older: rivals, newer: [subject] };
  if (lesson.would_replace.length) return between(lesson);
  for (const { id } of lesson.challengers) {
    const challenger = await api(lessonPath(lesson.agent, id), { params: { limit: 1 } });
    if (challenger.would_replace.some((one) => one.id === lesson.id)) return between(challenger);
  }
  return null;
}

export function sideBySide({ agent, id, conflict }) {
  const side = (title) => (one) =>
    h(
      "div.side",
      h(
        "div.spread",
        h("h3", `${title}, ${isLive(one) ? "in" : "out of"} recall`),
        standing({ ...one, contradicted: false }),
      ),
      one.id === id ? h("blockquote", lessonText(one.text)) : lessonLink(agent, one),
      facts(words(one.basis), `taught ${number(one.seen)}×`, timesGiven(one), ago(one.first_seen)),
    );
  return h(
    "section.conflict",
    { "aria-label": "Conflict" },
    h(
      "div.pair",
      h("div.stack", conflict.older.map(side("Old"))),
      h("div.stack", conflict.newer.map(side("New"))),
    ),
    h("p.quiet.small", conflict.subject.replaced_by ? CHOICES_IF_REPLACED : CHOICES),
  );
}
