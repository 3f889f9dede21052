// What needs a person, across the tenant's agents.

import { fill, h } from "../lib/dom.js";
import { anyOf, field, offer, wanted } from "../lib/filters.js";
import { words } from "../lib/format.js";
import { heading, options } from "../lib/parts.js";
import { current, link } from "../lib/route.js";
import { empty } from "../lib/states.js";
import { lessonBrowser } from "../review/browser.js";
import { queueRow } from "../review/rows.js";
import { basisField, searchForm, searched, whyEmpty } from "../review/search.js";

const ABOUT = "Failing lessons come first, then contradictions, the most given, and held ones.";
const FILTERS = ["query", "agent", "kind", "basis", "needs"];
const NEEDS = ["failing", "contradicted", "held", "repeated", "unconfirmed"];
const SORTS = Object.entries({
  "": "Most at stake",
  given: "Most given",
  newest: "Newest",
  oldest: "Oldest",
});

const nothing = (found) =>
  whyEmpty(found, wanted(FILTERS)) ??
  empty(
    "Nothing to review",
    "Lessons appear here as agents finish work. Send some events with `seasoned publish FILE`.",
    h("a", { href: link("events") }, "See what became of events"),
  );

export function queue(context) {
  const { api, params } = context;
  const [kinds, suggestions] = [new Set(), h("datalist", { id: "kinds" })];

  async function fetchQueue(params) {
    const found = await api("review-queue", { params });
    for (const { kind } of found.lessons) kinds.add(kind);
    fill(suggestions, options([...kinds].sort().map((kind) => [kind, kind])));
    return { ...found, total: found.lessons_total };
  }
  const list = (page) =>
    searched(fetchQueue, wanted(FILTERS), { ...page, sort: current().params.sort });
  const browser = lessonBrowser(context, { list, nothing, row: queueRow, isQueue: true });

  const agent = anyOf("agent", [], params.agent);
  api("agents").then(
    ({ agents }) =>
      offer(
        agent,
        agents.map(({ name }) => name),
      ),
    () => {}, // The list says what is wrong.
  );
  const kind = { name: "kind", list: "kinds", placeholder: "Any", value: params.kind };
  const form = searchForm(
    params,
    browser.restart,
    field("Agent", agent),
    field("Kind", h("input", { ...kind, onchange: () => form.requestSubmit() })),
    basisField(params),
    field("Reason", anyOf("needs", NEEDS, params.needs, words)),
    field("Sort", h("select", { name: "sort" }, options(SORTS, params.sort))),
  );
  return [heading("Review queue", ABOUT), form, suggestions, browser.element];
}
