// What was learned lately.

import { h } from "../lib/dom.js";
import { ago } from "../lib/format.js";
import { badge, facts, heading, lessonText, name, outcome, pager } from "../lib/parts.js";
import { link, offsetOf, vary } from "../lib/route.js";
import { empty, load } from "../lib/states.js";

const PAGE = 50;

/** A lesson as one event taught it. It leads to its episode. */
export const learned = (one, { withAgent } = {}) =>
  h(
    "li",
    h(
      "a.row",
      { href: link("lessons", { agent: one.agent, episode: one.episode }) },
      h("span.spread", h("span.kind", name(one.kind)), badge(one.review)),
      lessonText(one.lesson),
      facts(
        outcome(one.outcome),
        withAgent && name(one.agent),
        one.source !== "work" && one.source,
        ago(one.time),
      ),
    ),
  );

export function feed({ api, params }) {
  const offset = offsetOf(params);
  const region = h("div.card.rows");

  function draw({ lessons }) {
    if (!lessons.length && !offset) {
      return empty("Nothing learned yet", "Each lesson appears here as soon as it is filed.");
    }
    const shown = lessons.slice(0, PAGE);
    const place = { offset, size: PAGE, shown: shown.length, more: lessons.length > PAGE };
    return [
      h(
        "ul",
        shown.map((one) => learned(one, { withAgent: true })),
      ),
      pager(place, (to) => location.assign(vary({ offset: to }))),
    ];
  }

  const refresh = () =>
    load(region, () => api("feed", { params: { limit: PAGE + 1, offset } }), draw);
  refresh();
  const about = "What each piece of work taught, the one filed last first.";
  return h(
    "div.stack.column",
    heading("Feed", about, h("button", { onclick: refresh }, "Refresh")),
    region,
  );
}
