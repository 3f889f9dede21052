// What was learned lately.

import { h } from "../lib/dom.js";
import { ago, number, words } from "../lib/format.js";
import { badge, facts, heading, kindName, lessonText, name, outcome, pager } from "../lib/parts.js";
import { link, offsetOf, vary } from "../lib/route.js";
import { empty, load } from "../lib/states.js";

const PAGE = 50;

/** A lesson as one event taught it. It leads to its episode. */
export const learned = (one, ...details) =>
  h(
    "li",
    h(
      "a.row",
      { href: link("lessons", { agent: one.agent, episode: one.episode }) },
      h("span.spread", h("span.kind", kindName(one.kind)), badge(one.review)),
      lessonText(one.lesson),
      facts(...details, one.source !== "work" && one.source),
    ),
  );

/** One row for the events that taught an episode the same words, where the latest of them is. */
function folded(lessons) {
  const alike = Map.groupBy(lessons, ({ episode, lesson }) => `${episode} ${lesson}`);
  return [...alike.values()].map((events) => {
    const tally = ([tone, { length }]) =>
      outcome(tone, events.length > 1 ? `${words(tone)} ${number(length)}` : undefined);
    const outcomes = [...Map.groupBy(events, (one) => one.outcome)].map(tally);
    return learned(events[0], name(events[0].agent), ...outcomes, ago(events[0].at));
  });
}

export function feed({ api, params }) {
  const offset = offsetOf(params);
  const region = h("div.card.rows");

  function draw({ lessons }) {
    if (!lessons.length) {
      const latest = offset > 0 && h("a", { href: link("feed") }, "Go to the latest");
      if (latest) return empty("The feed ends before this page", "", latest);
      return empty("Nothing learned yet", "Each lesson appears here as soon as it is filed.");
    }
    const shown = lessons.slice(0, PAGE);
    const place = { offset, size: PAGE, shown: shown.length, more: lessons.length > PAGE };
    return [h("ul", folded(shown)), pager(place, (to) => location.assign(vary({ offset: to })))];
  }

  const refresh = () =>
    load(region, () => api("feed", { params: { limit: PAGE + 1, offset } }), draw);
  refresh();
  const about = "What work has taught, the latest first. Repeats on a page are shown once.";
  return h(
    "div.stack.column",
    heading("Feed", about, h("button", { onclick: refresh }, "Refresh")),
    region,
  );
}
