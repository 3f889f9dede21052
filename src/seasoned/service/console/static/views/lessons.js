// One agent's lessons, with search and filters.

import { agentPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { OUTCOMES, choice } from "../lib/parts.js";
import { link, note } from "../lib/route.js";
import { empty } from "../lib/states.js";
import { lessonBrowser } from "../review/browser.js";
import { countWaiting } from "../shell.js";
import { agentHeading } from "./agents.js";

const REVIEWS = ["unconfirmed", "repeated", "confirmed", "retired"];
const TYPING_PAUSE = 250;
const MAX_QUERY = 1000;

export function lessons(context) {
  const { api, params } = context;
  const { agent } = params;
  const filters = { query: params.query, review: params.review, outcome: params.outcome };
  let typing;

  const nothing = () =>
    Object.values(filters).some(Boolean)
      ? empty(
          "No lesson matches",
          "Search ranks lessons as a recall does, and leaves out what is not relevant.",
          h("a", { href: link("lessons", { agent }) }, "Clear the search and filters"),
        )
      : empty("No lessons yet", "They appear once this agent finishes work that has a kind.");

  const { element, restart } = lessonBrowser(context, {
    list: (page) => api(agentPath(agent, "experience"), { params: { ...filters, ...page } }),
    nothing,
    onDecided: () => countWaiting(api, element),
  });

  function filter(name, value) {
    if (!element.isConnected) return;
    filters[name] = value;
    note(filters);
    restart();
  }

  const search = h("input.wide", {
    type: "search",
    "aria-label": "Search lessons",
    "aria-keyshortcuts": "/",
    placeholder: "Search lessons, as the agent would ask",
    maxlength: MAX_QUERY,
    value: filters.query,
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(filter, TYPING_PAUSE, "query", search.value.trim());
    },
  });
  const select = (label, name, values) =>
    choice(
      label,
      [["", `Any ${label.toLowerCase()}`], ...values.map((value) => [value, words(value)])],
      filters[name],
      (value) => filter(name, value),
    );

  return [
    agentHeading(
      agent,
      "lessons",
      "All that it has learned, retired and archived lessons included.",
    ),
    h(
      "div.controls",
      { role: "search" },
      search,
      select("Standing", "review", REVIEWS),
      select("Outcome", "outcome", OUTCOMES),
    ),
    element,
  ];
}
