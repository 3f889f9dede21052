// One lesson in full: its words, the evidence for and against it, and its history.

import { agentPath, lessonPath } from "../lib/api.js";
import { outcomeBar, outcomeLegend } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { ago, count, prose, words } from "../lib/format.js";
import { facts, few, kindName, lessonText, name, terms } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { conflictOf, sideBySide } from "./conflict.js";
import { causes, contradictions, eventLink, workWithFeedback } from "./evidence.js";
import { provenance, timeline } from "./history.js";
import { BASES, HOLDS, failure, isHeld, lessonLink, standing, tally } from "./standing.js";

const HISTORY_PAGE = 20;
const RECENT_WORK = 50;
const ARCHIVED = "It was archived to make room, and is out of recall. Confirming brings it back.";
const SOURCES = { decision: "a decision", refusal: "from a refusal" };
const HOW_RUNS_COUNT = "A run counts here if its event lists this lesson in `recalled`.";

const part = (title, ...children) => h("section", h("h3", title), children);
const item = (text) => h("li", { dir: "auto" }, text);

const historyPage = (api, { agent, id }, offset) =>
  api(lessonPath(agent, id), { params: { limit: HISTORY_PAGE, offset } });

/** A listed lesson with all that a reviewer reads of it. */
export async function readLesson(api, listed) {
  const lesson = await historyPage(api, listed, 0);
  const { agent, episode, given, history, history_total: total } = lesson;
  const [conflict, oldest, ofKind] = await Promise.all([
    conflictOf(api, lesson),
    total > history.length ? historyPage(api, lesson, total - 1) : lesson,
    lesson.work && tally(given).seen > given.worked
      ? api(agentPath(agent, "experience", episode), { params: { limit: RECENT_WORK } })
      : { history: [] },
  ]);
  const origin = oldest.history.at(-1);
  return { ...listed, ...lesson, conflict, origin, historyOfKind: ofKind.history };
}

function warning(lesson) {
  if (lesson.needs === "failing") return h("p.problem", `It is failing: ${failure(lesson)}.`);
  if (isHeld(lesson)) return h("p.warning", "It is held out of recall. ", HOLDS[lesson.held][1]);
  return lesson.archived && lesson.review !== "retired" && h("p.warning", ARCHIVED);
}

const grounds = ({ basis, origin, tools, always }) =>
  terms([
    ["Basis", `${words(basis)}: it rests on ${BASES[basis]}`],
    origin && [
      "First taught",
      facts(...provenance(origin), origin.event && eventLink(origin.event.key, "its event")),
    ],
    tools.length > 0 && ["Tools", name(tools.join(", "))],
    always && ["Given", "In every recall"],
  ]);

/** A lesson that runs follow and fail with is wrong. One that they do not follow is ignored. */
function use(lesson) {
  const [given, followed] = [tally(lesson.given), tally(lesson.followed)];
  if (!given.seen && !followed.seen)
    return !isHeld(lesson) && part("Given to no run yet", h("p.quiet", prose(HOW_RUNS_COUNT)));
  const runs = (title, them) =>
    part(`${title} ${count(them.seen, "run")}`, outcomeBar(them), outcomeLegend(them));
  return h(
    "div.pair",
    runs("Given to", given),
    followed.seen
      ? runs("Followed by", followed)
      : part("Followed by no run", h("p.quiet.small", "The judge saw none of them act on it.")),
  );
}

function lineage({ agent, successor, merged_into: merged, replaces, conflict }) {
  const older = (one) => h("li", lessonLink(agent, one));
  return [
    successor &&
      !conflict &&
      part(merged ? "Merged into" : "Replaced by", lessonLink(agent, successor)),
    replaces.length > 0 && part("It replaced", few(replaces, older)),
  ];
}

function examples({ work, cases }) {
  const steps = work?.steps ?? [];
  const title = work?.steps_worked
    ? "Steps that worked for this kind"
    : "Latest steps (none has worked yet)";
  return (
    (steps.length > 0 || cases.length > 0) &&
    h(
      "div.pair",
      cases.length > 0 && part("Cases, as masked", h("div.cases", few(cases.toReversed(), item))),
      steps.length > 0 && part(title, h("ol.steps", steps.map(item))),
    )
  );
}

export function lessonDetail(api, lesson) {
  const { agent, seen } = lesson;
  const history = (offset) => historyPage(api, lesson, offset);
  return h(
    "article",
    { tabindex: 0, "aria-label": "Lesson and evidence" },
    h(
      "header",
      h("div.spread", h("h2", kindName(lesson.kind)), standing(lesson)),
      facts(
        h("a", { href: link("lessons", { agent }) }, name(agent)),
        SOURCES[lesson.source],
        seen > 0 && `taught by ${count(seen, "piece")} of work`,
        ["learned ", ago(lesson.first_seen)],
      ),
    ),
    lesson.conflict ? sideBySide(lesson) : h("blockquote", lessonText(lesson.text)),
    warning(lesson),
    grounds(lesson),
    use(lesson),
    lesson.contradictions > 0 && contradictions(lesson),
    causes(
      "What went wrong in the runs behind it",
      lesson.history.filter((one) => one.what !== "contradicted"),
    ),
    causes("What went wrong lately in this kind of work", lesson.historyOfKind),
    lineage(lesson),
    examples(lesson),
    lesson.feedback.length > 0 &&
      part(
        "Feedback on the work that taught it",
        few(lesson.feedback, (one) => workWithFeedback(agent, one)),
      ),
    part("History", timeline(lesson, history)),
  );
}
