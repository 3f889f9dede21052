// Charts as SVG. Widths are percentages, so a chart fits any window and its text keeps its size.

import { h, svg } from "./dom.js";
import { day, number, percent, sum, words } from "./format.js";
import { OUTCOMES, outcome } from "./parts.js";

export const WEEK = 7 * 86400e3;
const MAX_BARS = 53;
const PLOT = { top: 10, height: 170, below: 26 };

const across = (share) => `${share * 100}%`;

const inWords = ({ outcomes }) =>
  OUTCOMES.filter((one) => outcomes[one])
    .map((one) => `${number(outcomes[one])} ${one}`)
    .join(", ");

const picture = (selector, label, height, ...children) =>
  svg(selector, { role: "img", "aria-label": label, width: "100%", height }, children);

/** Each outcome that occurred, with how many come before it in a stack. */
function stacked({ outcomes }) {
  let before = 0;
  return OUTCOMES.filter((tone) => outcomes[tone]).map((tone) => {
    const layer = { tone, before, size: outcomes[tone] };
    before += layer.size;
    return layer;
  });
}

const strip = (label, layers) =>
  picture(
    "svg.strip",
    label,
    8,
    svg("title", label),
    layers.map(({ tone, before, size }) =>
      svg("rect", { "data-tone": tone, x: across(before), width: across(size), height: 8 }),
    ),
  );

export const shareBar = (label, share, tone = "worked") =>
  strip(label, [{ tone, before: 0, size: share }]);

export const outcomeBar = (tally) =>
  strip(
    inWords(tally),
    stacked(tally).map(({ tone, before, size }) => ({
      tone,
      before: before / tally.seen,
      size: size / tally.seen,
    })),
  );

export const outcomeLegend = (tally) =>
  h(
    "p.legend",
    stacked(tally).map(({ tone, size }) => outcome(tone, `${words(tone)} ${number(size)}`)),
  );

/** Bars from one Monday to another. Each is a week, or `span` weeks if there would be too many. */
export function bars(weeks, first, last) {
  const length = (last - first) / WEEK + 1;
  const span = Math.ceil(length / MAX_BARS);
  const groups = Map.groupBy(weeks, ({ week }) =>
    Math.floor((Date.parse(week) - first) / WEEK / span),
  );
  return Array.from({ length: Math.ceil(length / span) }, (_, n) => {
    const total = (pick) => sum(groups.get(n) ?? [], pick);
    return {
      week: first + n * span * WEEK,
      span,
      seen: total(({ seen }) => seen),
      outcomes: Object.fromEntries(OUTCOMES.map((one) => [one, total((w) => w.outcomes[one])])),
    };
  });
}

/** A round distance between grid lines, so that at most four cover `most`. */
function gridStep(most) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 4)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => step * 4 >= most);
}

const gridLine = (y, label) => [
  svg("line.grid", { x1: 0, x2: "100%", y1: y, y2: y }),
  svg("text", { x: -8, y: y + 4, "text-anchor": "end" }, label),
];

export function weeklyChart(weeks) {
  const most = Math.max(1, ...weeks.map(({ seen }) => seen));
  const step = gridStep(most);
  const lines = Math.ceil(most / step);
  const y = (value) => PLOT.top + PLOT.height * (1 - value / (lines * step));
  const x = (place) => across(place / weeks.length);
  // A date is a third of a phone's chart wide.
  const labelled = (n) => n % Math.ceil(weeks.length / 3) === 0 && n / weeks.length < 0.75;

  const grid = Array.from({ length: lines + 1 }, (_, n) => gridLine(y(n * step), number(n * step)));
  const column = (week, n) =>
    svg(
      "g.week",
      svg("title", `From ${day(week.week)}: ${inWords(week) || "no work"}`),
      stacked(week).map(({ tone, before, size }) =>
        svg("rect", {
          "data-tone": tone,
          x: x(n + 0.18),
          width: x(0.64),
          y: y(before + size),
          height: y(before) - y(before + size),
        }),
      ),
      labelled(n) && [
        svg("line.grid", { x1: x(n + 0.18), x2: x(n + 0.18), y1: y(0), y2: y(0) + 6 }),
        svg("text", { x: x(n + 0.18), y: y(0) + 19 }, day(week.week)),
      ],
    );
  const height = PLOT.top + PLOT.height + PLOT.below;
  return h("div.plot", picture("svg.chart", "Outcomes by week", height, grid, weeks.map(column)));
}

/** The share that worked, above the same weeks as in `weeklyChart`. */
export function shareChart(weeks) {
  const height = PLOT.height / 2;
  const y = (share) => PLOT.top + height * (1 - share);
  const points = weeks
    .map((week, n) => ({ ...week, x: across((n + 0.5) / weeks.length) }))
    .filter(({ seen }) => seen)
    .map((week) => ({ ...week, share: week.outcomes.worked / week.seen }));
  const lines = points
    .slice(1)
    .map(({ x, share }, n) =>
      svg("line.trend", { x1: points[n].x, y1: y(points[n].share), x2: x, y2: y(share) }),
    );
  const dots = points.map(({ week, x, share, seen }) =>
    svg(
      "circle",
      { "data-tone": "worked", cx: x, cy: y(share), r: 4 },
      svg("title", `From ${day(week)}: ${percent(share)} of ${number(seen)} worked`),
    ),
  );
  const grid = [0, 0.5, 1].map((share) => gridLine(y(share), percent(share)));
  const label = "Share that worked, by week";
  return h("div.plot", picture("svg.chart", label, height + 2 * PLOT.top, grid, lines, dots));
}

/** A difference and its interval, on an axis with zero in the middle. */
export function intervalChart(label, difference, [low, high], tone) {
  const reach = Math.max(-low, high, 0.05) * 1.15;
  const x = (value) => across(0.5 + value / reach / 2);
  const text = (at, anchor, words) => svg("text", { x: at, y: 52, "text-anchor": anchor }, words);
  return picture(
    "svg.chart",
    label,
    56,
    svg("line.grid", { x1: 0, x2: "100%", y1: 18, y2: 18 }),
    svg("line.zero", { x1: "50%", x2: "50%", y1: 2, y2: 36 }),
    svg("line.interval", { "data-tone": tone, x1: x(low), x2: x(high), y1: 18, y2: 18 }),
    svg("circle", { "data-tone": tone, cx: x(difference), cy: 18, r: 6 }),
    text(0, "start", "← hurts"),
    text("50%", "middle", "no effect"),
    text("100%", "end", "helps →"),
  );
}
