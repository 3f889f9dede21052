// An episode's history, the newest first, a page at a time.

import { fill, h } from "../lib/dom.js";
import { ago, number, words } from "../lib/format.js";
import { facts, lessonText, name } from "../lib/parts.js";

const TITLES = {
  demoted: "Demoted: a run followed it and went poorly",
  contradicted: "Contradicted by a run",
  blamed: "Blamed, with no effect",
  superseded: "Verdict replaced by a replay",
  pardoned: "Blame withdrawn by a replay",
};
const ROLES = { judge: "judged by ", regrade: "regrade by ", person: "by ", replay: "replay by " };

function entry(change, newer, episode) {
  const { what, role, by, lesson, outcome } = change;
  const filed = what === "filed";
  const title = filed ? `Filed as ${outcome}` : (TITLES[what] ?? words(what));
  // A run of entries in the same words shows them once.
  const repeats = newer?.what === "filed" && newer.lesson === lesson;
  const showWords = lesson && (filed ? !repeats : lesson !== episode.lesson);
  return h(
    "li",
    { "data-tone": outcome ?? what },
    h("strong", title),
    " ",
    facts(
      by ? [ROLES[role] ?? "by ", name(by)] : role === "agent" && "in the agent's own words",
      ago(change.time ?? change.at),
      change.superseded && "since replaced",
      change.episode !== episode.id && "in a merged lesson",
    ),
    showWords && h("p.quiet", lessonText(lesson)),
    change.note && h("p.note", lessonText(change.note)),
  );
}

export function timeline(episode, history) {
  const list = h("ol.timeline");
  const alert = h("p.problem.sentence", { role: "alert" });
  const more = h("button", { onclick: extend });
  let changes = episode.history;
  let total = episode.history_total;

  function draw() {
    fill(
      list,
      changes.map((change, n) => entry(change, changes[n - 1], episode)),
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
