// Confirm and retire. A decision always names the revision that is on show.

import { fill, h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { ask, keyed, lessonText } from "../lib/parts.js";
import { busy, toast } from "../lib/states.js";

const MAX_NOTE = 2000;
const CHANGED =
  "This lesson changed while you were reading it, so nothing was saved. Read it again.";

async function reallyRetire(episode) {
  const answer = await ask(
    "Retire this lesson for good?",
    [
      h("blockquote", lessonText(episode.lesson)),
      h(
        "p.quiet",
        "It is never recalled again, even if new work repeats it. This cannot be undone.",
      ),
    ],
    [
      h("button", "Cancel"),
      h("button.danger", { value: "retire", autofocus: true }, "Retire for good"),
    ],
  );
  return answer === "retire";
}

/** `region` is locked while a decision is under way. `warning` and `note` come from a stale one. */
export function decisionBar(episode, { send, onSaved, onStale, region, warning, note }) {
  const alert = h("p.problem", { role: "alert" }, warning);
  if (episode.merged_into || episode.review === "retired") {
    const why = episode.merged_into ? "Merged into another lesson." : "Retired for good.";
    return h("footer.decide", alert, h("p.quiet", `${why} It stays on the record, out of recall.`));
  }
  const field = h("input", {
    "aria-label": "Note",
    "aria-keyshortcuts": "n",
    placeholder: "Add a note (optional)",
    maxlength: MAX_NOTE,
    value: note,
  });

  async function decide(action, event) {
    // The second click of a double click would land on the next lesson.
    if (event.detail > 1) return;
    if (action === "retire" && !(await reallyRetire(episode))) return;
    busy(region, true);
    try {
      await send({ action, revision: episode.revision, note: field.value.trim() || undefined });
    } catch (error) {
      busy(region, false);
      if (error.status === 409) {
        onStale({ warning: CHANGED, note: field.value });
      } else {
        fill(alert, `This may not have been saved; try again. (${error.message})`);
      }
      return;
    }
    toast(`${action === "retire" ? "Retired" : "Confirmed"}: ${words(episode.kind)}`);
    onSaved();
  }

  const again = episode.review === "confirmed";
  return h(
    "footer.decide",
    alert,
    field,
    keyed("r", "Retire", { onclick: (event) => decide("retire", event) }),
    (!again || episode.contradictions > 0) &&
      keyed(
        "c",
        again ? "Confirm again" : "Confirm",
        { onclick: (event) => decide("confirm", event) },
        "button.primary",
      ),
  );
}
