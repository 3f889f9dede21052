// Withdraws what an agent learned from a stretch of work, after showing what that changes.

import { agentPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { checkRange, filters, textField, timeField, toUtc, wanted } from "../lib/filters.js";
import { count } from "../lib/format.js";
import { act, badge, card, facts, kindName, lessonText, paged, sure, table } from "../lib/parts.js";
import { note } from "../lib/route.js";
import { empty, load } from "../lib/states.js";
import { countWaiting } from "../shell.js";
import { agentHeading } from "./agents.js";

const ABOUT = "Withdraw what it learned from a bad release, a bad day or a leaked token.";
const HOW =
  "The lessons, agreements, blames and replacements of the events that fit every field are " +
  "withdrawn, and what they put out of recall comes back. Counts of work and people's reviews stay.";
const FIELDS = ["since", "until", "version", "token"];
const PAGE = 50;

const state = (one) =>
  one ? facts(badge(one.held ? "held" : one.review), `taught ${one.seen}×`) : badge("withdrawn");

const COLUMNS = [
  [
    "Lesson",
    (one) => [lessonText((one.after ?? one.before).text), facts(kindName(one.kind))],
    "long",
  ],
  ["Before", ({ before }) => state(before)],
  ["After", ({ after }) => state(after)],
];

export function undo({ api, params }) {
  const { agent } = params;
  const shown = h("div");
  const run = (body) => api(agentPath(agent, "undo"), { method: "POST", body });

  function changes({ dry_run: preview, events, lessons }, stretch) {
    if (!events)
      return h("div.card", empty("Nothing to undo", "No event that fits has taught it."));
    const what = `what ${count(events, "event")} taught`;
    async function apply() {
      if (!(await sure(`Withdraw ${what}?`, "An undo cannot be taken back.", "Undo"))) return;
      fill(shown, changes(await run({ ...stretch, dry_run: false })));
      countWaiting(api, shown);
    }
    return card(
      preview ? `This would withdraw ${what}` : `Withdrew ${what}`,
      h(
        "div.spread",
        h("p.quiet", `${count(lessons.length, "lesson")} ${preview ? "would change" : "changed"}.`),
        preview && act("Apply this undo", apply),
      ),
      lessons.length > 0 &&
        h(
          "div.flush",
          paged(lessons, PAGE, (page) => table("Changes", COLUMNS, page)),
        ),
    );
  }

  function preview() {
    const stretch = wanted(FIELDS);
    const region = h("div.stack");
    fill(shown, region);
    const get = async () => {
      checkRange(stretch);
      return run(stretch);
    };
    if (Object.keys(stretch).length) load(region, get, (found) => changes(found, stretch));
    else fill(region, h("p.quiet", "Fill in at least one field to see what would change."));
  }

  function onApply({ since, until, version, token }) {
    note({
      since: toUtc(since),
      until: toUtc(until),
      version: version.trim(),
      token: token.trim(),
    });
    preview();
  }

  const form = filters(
    "Work to undo",
    onApply,
    timeField("Filed from", "since", params),
    timeField("Filed before", "until", params),
    textField("Version", "version", params),
    textField("Name of the token", "token", params),
    h("button.primary", "Preview"),
  );
  // Only what has been previewed can be applied.
  form.addEventListener("input", () => fill(shown));
  queueMicrotask(preview);
  return [
    agentHeading(agent, "undo", ABOUT),
    card("Undo a stretch of work", h("p.quiet", HOW), form),
    shown,
  ];
}
