// A lesson's history, the newest first, a page at a time.

import { fill, h } from "../lib/dom.js";
import { ago, number, words } from "../lib/format.js";
import { facts, lessonText, name } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { eventLink, feedbackNote } from "./evidence.js";

const TITLES = {
  demoted: "Demoted: a run followed it and went poorly",
  contradicted: "Contradicted",
  blamed: "Blamed, with no effect",
  superseded: "Verdict replaced by a replay",
  undone: "Withdrawn by an undo",
  followed: "Followed by a run",
  challenged: "Challenged by a newer lesson",
  released: "No longer held",
  reinstated: "No longer replaced",
  restored: "Back from the archive",
};
const ROLES = { judge: "judged by ", regrade: "regrade by ", person: "by ", replay: "replay by " };

function title({ what, outcome, event }) {
  if (what !== "filed") return TITLES[what] ?? words(what);
  return event.type === "feedback" ? `Taught by feedback, as ${outcome}` : `Filed as ${outcome}`;
}

const author = ({ role, by }) =>
  by ? [ROLES[role] ?? "by ", name(by)] : role === "agent" && "in the agent's own words";

/** Who made an entry, and how its event came in. */
export const provenance = (change) => [
  author(change),
  change.proposed && "proposed through a tool",
  change.event && change.token && ["sent by ", name(change.token)],
  change.topic && ["topic ", name(change.topic)],
  change.version && ["version ", name(change.version)],
];

export const changeInBrief = (change) => [
  title(change),
  change.by && [" ", author(change)],
  ", ",
  ago(change.at),
  ".",
];

function entry(change, newer, { agent, id, text }) {
  const { what, lesson, event, successor } = change;
  // A run of entries in the same words shows them once.
  const showWords = lesson && lesson !== text && lesson !== newer?.lesson;
  const next = successor && link("lessons", { agent, lesson: successor });
  return h(
    "li",
    { "data-tone": change.feedback?.outcome ?? change.outcome ?? what },
    h("strong", title(change)),
    " ",
    facts(
      ...provenance(change),
      change.basis === "claimed" && "an outsider's word",
      ago(what === "filed" ? event.time : change.at),
      change.superseded && "since withdrawn",
      change.lesson_id && change.lesson_id !== id && "in a merged lesson",
      event && eventLink(event.key, "event"),
      event?.about && eventLink(event.about, "the work it is about"),
      next && successor !== id && h("a", { href: next }, "the newer lesson"),
    ),
    showWords && h("p.quiet", lessonText(lesson)),
    event?.cause && h("p.quiet", "Went wrong: ", name(event.cause)),
    change.feedback && feedbackNote(agent, change.feedback),
    change.note && h("p.note", lessonText(change.note)),
  );
}

export function timeline(lesson, history) {
  const list = h("ol.timeline");
  const alert = h("p.problem.sentence", { role: "alert" });
  const more = h("button", { onclick: extend });
  let changes = lesson.history;
  let total = lesson.history_total;

  function draw() {
    fill(
      list,
      changes.map((change, n) => entry(change, changes[n - 1], lesson)),
    );
    fill(more, `Show earlier (${number(total - changes.length)})`).hidden = changes.length >= total;
  }

  async function extend() {
    more.disabled = true;
    try {
      // Entries that were added since the first page push the others back.
      const page = await history(changes.length);
      const added = page.history_total - total;
      const earlier = added > 0 ? await history(changes.length + added) : page;
      changes = [...changes, ...earlier.history];
      if (!earlier.history.length) total = changes.length;
      fill(alert);
      draw();
    } catch (error) {
      fill(alert, error.message);
    }
    more.disabled = false;
  }

  draw();
  return [list, alert, more];
}
