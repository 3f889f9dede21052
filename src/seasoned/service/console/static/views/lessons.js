// One agent's playbook: its lessons kind by kind, with search and filters.

import { agentPath } from "../lib/api.js";
import { outcomeBar } from "../lib/charts.js";
import { h } from "../lib/dom.js";
import { anyOf, field, offer, wanted } from "../lib/filters.js";
import { count, number, words } from "../lib/format.js";
import { OUTCOMES, act, facts, kindName } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { empty } from "../lib/states.js";
import { lessonBrowser } from "../review/browser.js";
import { rowInKind, rowWithKind } from "../review/rows.js";
import { basisField, searchForm, searched, whyEmpty } from "../review/search.js";
import { agentHeading } from "./agents.js";

const ABOUT = "Its playbook: what it has learned for each kind of work.";
const FILTERS = ["query", "kind", "review", "status", "basis", "outcome"];
const REVIEWS = ["unconfirmed", "repeated", "confirmed", "retired"];
const STATUSES = ["live", "held", "contradicted", "replaced", "archived"];

function kindHeading(kind, tally) {
  const work = tally?.seen > 0;
  return h(
    "li.kind-heading",
    h("h2", kindName(kind)),
    facts(
      count(tally?.lessons ?? 0, "live lesson"),
      work && `worked ${number(tally.outcomes.worked)} of ${count(tally.seen, "time")}`,
    ),
    work && outcomeBar(tally),
  );
}

async function download(api, agent) {
  const href = URL.createObjectURL(await api(agentPath(agent, "playbook.md"), { asFile: true }));
  h("a", { href, download: `${agent}-playbook.md` }).click();
  URL.revokeObjectURL(href);
}

export function lessons(context) {
  const { api, params } = context;
  const { agent } = params;
  const kindChoice = anyOf("kind", [], params.kind, words);
  const filtered = () => Object.keys(wanted(FILTERS)).length > 0;
  const byKind = () => !filtered() || kindChoice.value;
  let kinds = new Map();

  async function list(page) {
    const search = (params) => api(agentPath(agent, "lessons"), { params });
    const [playbook, found] = await Promise.all([
      api(agentPath(agent, "playbook"), { params: filtered() ? { limit: 1 } : page }),
      filtered() && searched(search, wanted(FILTERS), page),
    ]);
    kinds = new Map(playbook.kinds.map((one) => [one.kind, one]));
    offer(kindChoice, kinds.keys(), words);
    return found || playbook;
  }

  const nothing = (found) =>
    whyEmpty(found, wanted(FILTERS)) ??
    empty(
      "No lessons yet",
      "They appear once this agent finishes work that has a kind, and it teaches something.",
      h("a", { href: link("events", { only: "tenant", agent, state: "all" }) }, "Its events"),
    );

  const { element, restart } = lessonBrowser(context, {
    list,
    nothing,
    row: (lesson, others) => (byKind() ? rowInKind(lesson, others) : rowWithKind(lesson)),
    above(lesson, previous) {
      const under = kindChoice.value || lesson.kind;
      const opens = !previous || (!kindChoice.value && previous.kind !== under);
      return byKind() && opens && kindHeading(under, kinds.get(under));
    },
  });

  return [
    agentHeading(
      agent,
      "lessons",
      ABOUT,
      act("Download", () => download(api, agent), "button"),
    ),
    searchForm(
      params,
      restart,
      field("Kind", kindChoice),
      field("Standing", anyOf("review", REVIEWS, params.review, words)),
      field("Status", anyOf("status", STATUSES, params.status, words)),
      basisField(params),
      field("Outcome", anyOf("outcome", OUTCOMES, params.outcome, words)),
    ),
    element,
  ];
}
