// How an agent's real work has gone, and what it should mind.

import { agentPath } from "../lib/api.js";
import { WEEK, bars, outcomeBar, outcomeLegend, shareChart, weeklyChart } from "../lib/charts.js";
import { fill, h } from "../lib/dom.js";
import { ago, day, number, percent, points, words } from "../lib/format.js";
import { OUTCOMES, card, choice, figures, kindName, name, paged, table } from "../lib/parts.js";
import { current, link, note, vary } from "../lib/route.js";
import { empty, loaded, unknownAgent } from "../lib/states.js";
import { agentHeading, agentSummary } from "./agents.js";
import { howItWent, learned } from "./feed.js";
import { holdout } from "./holdout.js";

const ABOUT = "How its real work has gone, and whether recall helps it.";
const CHANGE =
  "The change is in points, against the version below. With little work it may be chance.";
const PAGE = 15;
const RANGES = new Map([
  ["", "All time"],
  ...["4", "13", "26", "52"].map((weeks) => [weeks, `Last ${weeks} weeks`]),
]);
const A_MONDAY = Date.UTC(2024, 0, 1);

const thisMonday = () => Date.now() - ((Date.now() - A_MONDAY) % WEEK);
const start = (track) => track.since ?? track.weeks[0]?.week;
const share = (tally, outcome) => percent(tally.outcomes[outcome] / tally.seen);

const WEEK_COLUMNS = [
  ["From", ({ week }) => day(week)],
  ...OUTCOMES.map((one) => [words(one), ({ outcomes }) => number(outcomes[one]), "number"]),
  ["Share that worked", (week) => week.seen > 0 && share(week, "worked"), "number"],
];
const TALLY_COLUMNS = [
  ["Outcomes", outcomeBar, "bar"],
  ["Seen", ({ seen }) => number(seen), "number"],
  ["Worked", (tally) => share(tally, "worked"), "number"],
];
const KIND_COLUMNS = [["Kind", ({ kind }) => kindName(kind)], ...TALLY_COLUMNS];

function byVersion({ agent, versions }) {
  const named = versions.filter(({ version }) => version);
  if (!named.length) return null;
  const worked = (tally) => tally.outcomes.worked / tally.seen;
  const latestFirst = named.map((one, n) => ({ ...one, before: named[n - 1] })).reverse();
  latestFirst.push(...versions.filter(({ version }) => !version));
  const columns = [
    ["Version", ({ version }) => (version ? name(version) : h("span.quiet", "Not given"))],
    ...TALLY_COLUMNS,
    ["Change", (one) => one.before && points(worked(one) - worked(one.before)), "number"],
    [
      "",
      ({ version }) => version && h("a", { href: link("undo", { agent, version }) }, "Undo…"),
      "number",
    ],
  ];
  const rows = paged(latestFirst, PAGE, (page) => table("Versions", columns, page), "versions");
  return card("Outcomes by version", h("p.quiet.small", CHANGE), h("div.flush", rows));
}

function byWeek(track) {
  const first = Date.parse(start(track));
  const last = Math.max(thisMonday(), Date.parse(track.weeks.at(-1).week));
  const plot = h("div.stack");
  function show(kind) {
    note({ kind });
    const tally = track.kinds.find((one) => one.kind === kind) ?? track;
    const weeks = bars(tally.weeks, first, last);
    fill(
      plot,
      h("h3", "Share that worked"),
      shareChart(weeks),
      h("h3", "Pieces of work"),
      weeklyChart(weeks),
      outcomeLegend(tally),
      weeks[0].span > 1 && h("p.quiet.small", `Each bar is ${weeks[0].span} weeks.`),
      h("details", h("summary", "As a table"), table("Weeks", WEEK_COLUMNS, weeks)),
    );
  }
  const { kind } = current().params;
  show(kind);
  const kinds = [["", "All kinds"], ...track.kinds.map(({ kind }) => [kind, words(kind)])];
  return h(
    "section.card.padded",
    h("div.spread", h("h2", "Outcomes by week"), choice("Kind", kinds, kind, show)),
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
            notes.map((one) => learned(one, howItWent(one), ago(one.time))),
          ),
        )
      : h("p.quiet", "None. Lessons from poor runs and refusals appear here."),
  );

function report(track, summary) {
  if (track.notice) return h("div.card", unknownAgent(track.notice));
  const aside = [holdout(track.holdout, summary, track.since), coaching(track.coaching)];
  if (!track.seen) {
    const none = track.since
      ? empty("No work in this range", "Pick a longer one.")
      : empty("No work on record", "Notices and Playground tests do not count.");
    return h("div.columns", h("div.card", none), h("div.stack", aside));
  }
  const kinds = paged(track.kinds, PAGE, (page) => table("Kinds", KIND_COLUMNS, page));
  const tile = (one) => [
    words(one),
    [share(track, one), " ", h("span.quiet.small", number(track.outcomes[one]))],
  ];
  return [
    figures([["Pieces of work", number(track.seen)], ...OUTCOMES.map(tile)]),
    h(
      "div.columns",
      h(
        "div.stack",
        byWeek(track),
        byVersion(track),
        card("Outcomes by kind", h("div.flush", kinds)),
      ),
      h("div.stack", aside),
    ),
  ];
}

export function record({ api, params }) {
  const { agent } = params;
  const weeks = RANGES.has(params.weeks) ? params.weeks : "";
  const since = weeks && new Date(thisMonday() - (weeks - 1) * WEEK).toISOString().slice(0, 10);
  const get = () =>
    Promise.all([
      api(agentPath(agent, "track-record"), { params: { since } }),
      agentSummary(api, agent),
    ]);
  const range = choice("Range", [...RANGES], weeks, (to) => location.assign(vary({ weeks: to })));
  const draw = ([track, summary]) => [
    h(
      "div.controls",
      range,
      start(track) && h("span.quiet", `From ${day(start(track))} to today, for the whole page.`),
    ),
    report(track, summary),
  ];
  return [agentHeading(agent, "record", ABOUT), loaded(get, draw)];
}
