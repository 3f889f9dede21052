// What was learned lately.

import { h } from "../lib/dom.js";
import { ago, number, words } from "../lib/format.js";
import {
  choice,
  facts,
  heading,
  kindName,
  lessonText,
  name,
  outcome,
  pager,
  tabs,
} from "../lib/parts.js";
import { link, offsetOf, vary } from "../lib/route.js";
import { empty, load, unknownAgent } from "../lib/states.js";
import { standing } from "../review/standing.js";

const PAGE = 50;

/** A lesson as one event taught it. */
export const learned = (one, ...details) =>
  h(
    "li",
    h(
      "a.row",
      { href: link("lessons", { agent: one.agent, lesson: one.lesson_id }) },
      h("span.spread", h("span.kind", kindName(one.kind)), standing(one)),
      lessonText(one.lesson),
      facts(...details, one.source !== "work" && one.source),
    ),
  );

/** How the work went, with what feedback made of it. */
export function howItWent(one) {
  if (!one.type) return "not from an event";
  if (one.feedback) return outcome(one.feedback, `${words(one.feedback)}, by later feedback`);
  return [outcome(one.outcome), one.type === "feedback" && ", by feedback"];
}

const lessonRow = (one) =>
  learned(
    one,
    name(one.agent),
    one.seen > 1 ? `taught ${number(one.seen)}×` : howItWent(one),
    ago(one.last_seen),
  );

const eventRow = (one) => learned(one, name(one.agent), howItWent(one), ago(one.at));

export function feed({ api, params }) {
  const { agent } = params;
  const fold = !params.every;
  const offset = offsetOf(params);
  const region = h("div.stack");

  function list({ lessons, notice }) {
    if (notice) return unknownAgent(notice);
    if (!lessons.length) {
      const latest = offset > 0 && h("a", { href: vary({ offset: 0 }) }, "Go to the latest");
      if (latest) return empty("The feed ends before this page", "", latest);
      return empty("Nothing learned yet", "Each lesson appears here as soon as it is filed.");
    }
    const shown = lessons.slice(0, PAGE);
    const place = { offset, size: PAGE, shown: shown.length, more: lessons.length > PAGE };
    return [
      h("ul", shown.map(fold ? lessonRow : eventRow)),
      pager(place, (to) => location.assign(vary({ offset: to }))),
    ];
  }

  function draw([found, { agents }]) {
    const names = new Set(["", ...agents.map((one) => one.name), agent ?? ""]);
    const pairs = [...names].map((one) => [one, one || "All agents"]);
    return [
      h(
        "div.controls",
        choice("Agent", pairs, agent, (one) => location.assign(vary({ agent: one, offset: 0 }))),
        tabs("Repeats", [
          [vary({ every: null, offset: 0 }), "Each lesson once", fold],
          [vary({ every: "event", offset: 0 }), "Every event", !fold],
        ]),
      ),
      h("div.card.rows", list(found)),
    ];
  }

  const get = () =>
    Promise.all([api("feed", { params: { agent, fold, limit: PAGE + 1, offset } }), api("agents")]);
  const refresh = () => load(region, get, draw);
  refresh();
  const about = "What work has taught, the latest first.";
  return h(
    "div.stack.column",
    heading("Feed", about, h("button", { onclick: refresh }, "Refresh")),
    region,
  );
}
