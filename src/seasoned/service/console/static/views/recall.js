// What an agent would be given for a query: the same recall that the agent makes.

import { agentPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/filters.js";
import { count } from "../lib/format.js";
import { card, options } from "../lib/parts.js";
import { link, note } from "../lib/route.js";
import { load } from "../lib/states.js";
import { rowWithKind } from "../review/rows.js";
import { agentHeading, kindField } from "./agents.js";

const ABOUT = "Try a recall. It calls no judge, and counts as no run.";
const MAX_QUERY = 8000;
const BELOW_STANDING =
  "There are relevant lessons, but your choice under “Lessons” hides them all.";
const STANDINGS = [
  ["unconfirmed", "Any standing"],
  ["repeated", "Repeated or confirmed"],
  ["confirmed", "Confirmed only"],
];

function answer(agent, { prompt, lessons, notice }) {
  // The service names the request's field, which has another name here.
  const why = notice?.includes("min_review") ? BELOW_STANDING : notice;
  if (!prompt) {
    const said = why ? h("p.sentence", why) : h("p", "No live lesson is relevant to this.");
    return h("div.card.state", h("h2", "It would recall nothing"), said);
  }
  const row = (lesson) =>
    h(
      "li",
      h("a.row", { href: link("lessons", { agent, lesson: lesson.id }) }, rowWithKind(lesson)),
    );
  return h(
    "div.columns",
    card("The exact prompt", why && h("p.warning.sentence", why), h("pre.prompt", prompt)),
    card(
      `${count(lessons.length, "lesson")} in it`,
      h("div.rows.flush", h("ul", lessons.map(row))),
    ),
  );
}

export function recall({ api, params }) {
  const { agent } = params;
  const region = h("div.stack");

  function onsubmit(event) {
    event.preventDefault();
    ask();
  }

  function ask() {
    const fields = Object.fromEntries(new FormData(form));
    note(fields);
    const body = Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim()));
    const get = () => api(agentPath(agent, "experience", "recall"), { method: "POST", body });
    load(region, get, (found) => answer(agent, found));
  }

  const query = h(
    "textarea",
    { name: "query", rows: 3, maxlength: MAX_QUERY, dir: "auto", "aria-keyshortcuts": "/" },
    params.query,
  );
  const form = h(
    "form.stack",
    { onsubmit },
    h("div.filters", field("The work at hand, as the agent would describe it", query)),
    h(
      "div.filters",
      kindField(api, params),
      field("Lessons", h("select", { name: "min_review" }, options(STANDINGS, params.min_review))),
      h("button.primary", "Recall"),
    ),
  );

  if (params.query || params.kind || params.min_review) ask();
  return [
    agentHeading(agent, "recall", ABOUT),
    card("What would this agent recall?", form),
    region,
  ];
}
