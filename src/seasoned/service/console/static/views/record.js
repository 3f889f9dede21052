// How an agent's real work has gone, and what it should mind.

import { agentPath } from "../lib/api.js";
import { everyWeek, outcomeBar, outcomeLegend, weeklyChart } from "../lib/charts.js";
import { fill, h } from "../lib/dom.js";
import { ago, day, number, percent, sum, words } from "../lib/format.js";
import { OUTCOMES, card, choice, figures, kindName, outcome, paged, table } from "../lib/parts.js";
import { empty, loaded } from "../lib/states.js";
import { agentHeading } from "./agents.js";
import { learned } from "./feed.js";
import { holdout } from "./holdout.js";

const KINDS_A_PAGE = 15;

const worked = (tally) => percent(tally.outcomes.worked / tally.seen);

const WEEK_COLUMNS = [
  ["Week of", ({ week }) => day(week)],
  ...OUTCOMES.map((one) => [words(one), ({ outcomes }) => number(outcomes[one] ?? 0), "number"]),
];
const KIND_COLUMNS = [
  ["Kind", ({ kind }) => kindName(kind)],
  ["Outcomes", outcomeBar, "bar"],
  ["Seen", ({ seen }) => number(seen), "number"],
  ["Worked", worked, "number"],
];

function byWeek(track) {
  const plot = h("div.stack");
  function show(kind) {
    const weeks = everyWeek((track.kinds.find((one) => one.kind === kind) ?? track).weeks);
    const totals = OUTCOMES.map((one) => [one, sum(weeks, ({ outcomes }) => outcomes[one] ?? 0)]);
    fill(
      plot,
      weeklyChart(weeks),
      outcomeLegend({ outcomes: Object.fromEntries(totals) }),
      h("details", h("summary", "As a table"), table("Weeks", WEEK_COLUMNS, weeks)),
    );
  }
  show("");
  const kinds = [["", "All kinds"], ...track.kinds.map(({ kind }) => [kind, words(kind)])];
  return h(
    "section.card.padded",
    h("div.spread", h("h2", "Outcomes by week"), choice("Kind", kinds, "", show)),
    plot,
  );
}

const coaching = (notes) =>
  card(
    "Coaching notes",
    notes.length
      ? h(
          "div.rows.flush",
          h(
            "ul",
            notes.map((one) => learned(one, outcome(one.outcome), ago(one.time))),
          ),
        )
      : h("p.quiet", "None. Lessons from poor runs and refusals appear here."),
  );

function draw(track) {
  if (!track.seen) {
    return [
      h("div.card", empty("No work on record", "Notices and Playground tests do not count.")),
      track.coaching.length > 0 && coaching(track.coaching),
    ];
  }
  const kinds = paged(track.kinds, KINDS_A_PAGE, (page) => table("Kinds", KIND_COLUMNS, page));
  return [
    figures([
      ["Pieces of work", number(track.seen)],
      ["Worked", worked(track)],
      ["Failed", percent(track.outcomes.failed / track.seen)],
      ["Kinds of work", number(track.kinds.length)],
    ]),
    h(
      "div.columns",
      h("div.stack", byWeek(track), card("Outcomes by kind", h("div.flush", kinds))),
      h("div.stack", holdout(track.holdout), coaching(track.coaching)),
    ),
  ];
}

export const record = ({ api, params: { agent } }) => [
  agentHeading(agent, "record", "How its real work has gone, and whether recall helps it."),
  loaded(() => api(agentPath(agent, "track-record")), draw),
];
