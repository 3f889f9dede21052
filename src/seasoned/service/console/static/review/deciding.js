// Confirm and retire: one lesson, a pair in conflict, or several. A decision names the revision
// that was on show.

import { lessonPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, words } from "../lib/format.js";
import { ask, keyed, lessonText, name, sure } from "../lib/parts.js";
import { conflictOf } from "./conflict.js";
import { changeInBrief } from "./history.js";
import { noteField } from "./note.js";
import { pendingOn, postpone } from "./pending.js";
import { isLive, lessonLink } from "./standing.js";

const DOING = { confirm: "Confirming", retire: "Retiring" };
const DONE = { confirm: "confirmed", retire: "retired" };
const CHANGED = "This lesson changed while you were reading it, so nothing was saved. ";
const UNKNOWN = "The service does not answer, so this may or may not have been saved. Try again.";
const DOUBTFUL = "Agents are given a confirmed lesson, even one that only an outsider claimed.";
const IN_CONFLICT = "This was not confirmed: it conflicts with another lesson. Open it to choose.";

async function reallyRetire(lessons) {
  const answer = await ask(
    `Retire ${lessons.length > 1 ? count(lessons.length, "lesson") : "this lesson"} for good?`,
    [
      h(
        "blockquote.stack",
        lessons.map(({ text }) => lessonText(text)),
      ),
      h("p.quiet", "A retired lesson is never recalled again, even if new work repeats it."),
    ],
    // Cancel has the focus and comes last, so that neither Enter nor Tab and Enter retires.
    [
      h("button.danger", { value: "retire" }, "Retire for good"),
      h("button", { autofocus: true }, "Cancel"),
    ],
  );
  return answer === "retire";
}

const notSaved = (error) => `This was not saved. ${words(error.message)}`;

const problem = ({ tenant }, lesson, why) => [
  h("p", why),
  lessonLink(lesson.agent, lesson, tenant),
];

/**
 * Resolves to why it was not saved, if so. A refusal alone does not say that: a browser sends a
 * request again if its connection drops, and the second one is then stale.
 */
async function save({ api, me }, lesson, order, note) {
  const path = lessonPath(lesson.agent, lesson.id);
  try {
    await api(path, { method: "PATCH", body: { ...order, revision: lesson.revision } });
  } catch (error) {
    const found = await Promise.all([api(path), note?.masked(order.note ?? "")]).catch(() => null);
    if (!found) return error.status === 401 ? notSaved(error) : UNKNOWN;
    const [now, stored = ""] = found;
    const since = now.history.slice(0, now.history_total - lesson.history_total);
    const ours = (one) => one.what === DONE[order.action] && one.by === me.name;
    if (since.some((one) => ours(one) && (one.note ?? "") === stored)) return;
    if (now.revision === lesson.revision) return notSaved(error);
    const cause = since.find(({ what }) => what !== "filed") ?? since[0];
    return [CHANGED, cause && changeInBrief(cause)];
  }
}

/** Decide on rows of a list. One that is in a conflict is not confirmed unseen. */
export async function decideSeveral(context, lessons, action) {
  if (action === "retire" && !(await reallyRetire(lessons))) return;
  const { length } = lessons.filter((one) => one.held || one.needs === "failing");
  const question = `Confirm ${count(length, "held or failing lesson")} too?`;
  if (action === "confirm" && length && !(await sure(question, DOUBTFUL, "Confirm all"))) return;
  async function saveRow({ agent, id, revision }) {
    const lesson = await context.api(lessonPath(agent, id), { params: { limit: 1 } });
    if (action === "confirm" && (await conflictOf(context.api, lesson))) return IN_CONFLICT;
    return save(context, { ...lesson, revision }, { action });
  }
  async function send() {
    const problems = [];
    for (const lesson of lessons) {
      const why = await saveRow(lesson).catch(notSaved);
      if (why) problems.push(problem(context, lesson, why));
    }
    return problems;
  }
  const ids = lessons.map(({ id }) => id);
  postpone({ title: DOING[action], about: count(ids.length, "lesson"), ids, send });
}

/** The buttons under a lesson. In a conflict they decide on the pair. */
export function decisionBar(context, lesson) {
  const { conflict } = lesson;
  const note = noteField(context.api, lesson);
  const bar = (...children) => h("footer.decide", children);

  if (pendingOn(lesson)) return bar(h("p.quiet", `${pendingOn(lesson).title}…`));
  if (lesson.merged_into || lesson.review === "retired") {
    const why = lesson.merged_into ? "Merged into another lesson." : "Retired for good.";
    return bar(
      h("p.quiet", `${why} It stays on the record, out of recall.`),
      note.text() && h("p.note", "Your note, which was not saved: ", lessonText(note.text())),
    );
  }

  const subject = conflict?.subject ?? lesson;
  const sides = conflict ? [...conflict.older, ...conflict.newer] : [lesson];
  const decides = (action, title = DOING[action], more = {}) => ({
    async onclick(event) {
      // The second click of a double click would land on the next lesson.
      if (event.detail > 1) return;
      if (action === "retire" && !(await reallyRetire([subject]))) return;
      const order = { action, note: note.text() || undefined, ...more };
      async function send() {
        const why = await save(context, subject, order, note);
        if (!why) note.discard();
        return why ? [problem(context, subject, why)] : [];
      }
      const byKey = !event.isTrusted && action === "confirm";
      const ids = sides.map(({ id }) => id);
      postpone({ title, about: name(subject.text), ids, lesson, byKey, send });
    },
  });

  if (conflict) {
    const [old, fresh] = subject.replaced_by ? ["confirm", "retire"] : ["retire", "confirm"];
    return bar(
      note.preview,
      note.field,
      h("button", decides(old), "Keep the old"),
      h("button", decides(fresh), "Take the new"),
      h("button", decides("confirm", "Keeping both", { keep_both: true }), "Both hold"),
    );
  }

  const again = lesson.review === "confirmed" && isLive(lesson);
  const onlyNote = again && !lesson.contradicted && lesson.needs !== "failing";
  const look = lesson.needs === "failing" || lesson.held ? "button" : "button.primary";
  const confirm = onlyNote
    ? h("button.primary", decides("confirm", "Saving a note on"), "Save note")
    : keyed("c", again ? "Confirm again" : "Confirm", decides("confirm"), look);
  const enable = () => (confirm.disabled = onlyNote && !note.text());
  note.field.addEventListener("input", enable);
  enable();
  return bar(note.preview, note.field, keyed("r", "Retire", decides("retire")), confirm);
}
