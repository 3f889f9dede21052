// The tenant's agents, and the heading of one agent's pages.

import { agentPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/filters.js";
import { ago, number, words } from "../lib/format.js";
import { badge, heading, name, paged, table, tabs } from "../lib/parts.js";
import { link, note } from "../lib/route.js";
import { empty, loaded } from "../lib/states.js";

const PAGE = 50;
const TABS = {
  lessons: "Playbook",
  record: "Track record",
  recall: "Try a recall",
  teach: "Teach",
  undo: "Undo",
};

const title = (agent) => [
  h("a.strong", { href: link("lessons", { agent: agent.name }) }, name(agent.name)),
  agent.formerly.length > 0 && h("span.quiet", " formerly ", name(agent.formerly.join(", "))),
];

/** What keeps an agent from learning, as a tone, a name, why, and the events that show it. */
function obstacle(agent) {
  if (!agent.learns) return ["off", "Experience off", "The roster turns it off"];
  if (agent.paused) return ["deferred", "Paused", "Its events wait"];
  if (agent.failing) return ["failed", "Events fail", "Its last 20 events all failed", "failed"];
  if (agent.stalled) return ["failed", words(agent.stalled), "Its events wait"];
  // A person's replies can be read by the model of the agent that asked.
  if (!agent.judge && !(agent.agent_type === "human" && agent.last_seen)) {
    return ["deferred", "No judge", "The roster names no model for it"];
  }
  return !agent.last_seen && ["off", "Nothing filed", "See what became of its events"];
}

function state(agent) {
  const [tone, text, why, events = "all"] = obstacle(agent) || ["worked", "Learning"];
  const href = link("events", { only: "tenant", agent: agent.name, state: events });
  return [badge(tone, text), why && h("p.small", h("a.quiet", { href }, why))];
}

const COLUMNS = [
  ["Agent", title],
  ["Type", ({ agent_type: type }) => (type === "llm" ? "LLM" : words(type))],
  ["State", state],
  ["Live lessons", (agent) => number(agent.lessons), "number"],
  [
    "To review",
    (agent) =>
      h("a", { href: link("queue", { agent: agent.name }) }, number(agent.lessons_to_review)),
    "number",
  ],
  ["Last seen", (agent) => (agent.last_seen ? ago(agent.last_seen) : "never"), "number"],
  [
    "Charts",
    (agent) => h("a", { href: link("record", { agent: agent.name }) }, "Track record"),
    "number",
  ],
];

export function agents({ api, params }) {
  const results = h("div.card");
  const search = h("input", {
    type: "search",
    "aria-label": "Find an agent",
    "aria-keyshortcuts": "/",
    placeholder: "Find an agent",
    value: params.query,
    oninput() {
      note({ query: search.value, from: null });
      show();
    },
  });
  let everyone = [];

  function show() {
    const sought = search.value.trim().toLowerCase();
    const fits = (one) => [one.name, ...one.formerly].some((n) => n.toLowerCase().includes(sought));
    const found = everyone.filter(fits);
    if (found.length)
      return fill(
        results,
        paged(found, PAGE, (page) => table("Agents", COLUMNS, page)),
      );
    return fill(
      results,
      everyone.length
        ? empty("No agent has such a name", "Try a part of the name.")
        : empty("No agents yet", "An agent appears here with its first event in this tenant."),
    );
  }

  return [
    heading("Agents", "Each agent keeps its own experience. No other agent reads it.", search),
    loaded(
      () => api("agents"),
      (answer) => {
        everyone = answer.agents;
        return show();
      },
    ),
  ];
}

/** An agent's row in the list, if it has had an event. */
export const agentSummary = async (api, agent) =>
  (await api("agents")).agents.find((one) => [one.name, ...one.formerly].includes(agent));

/** A field for a kind of work, which suggests those that the agent has. */
export function kindField(api, { agent, kind }) {
  const kinds = h("datalist", { id: "kinds" });
  api(agentPath(agent, "playbook"), { params: { limit: 1 } }).then(
    (playbook) => kinds.append(...playbook.kinds.map(({ kind }) => h("option", { value: kind }))),
    () => {}, // They are only suggestions.
  );
  return [
    field("Kind (optional)", h("input", { name: "kind", list: "kinds", value: kind })),
    kinds,
  ];
}

export function agentHeading(agent, shown, about, action) {
  const tab = ([view, title]) => [link(view, { agent }), title, view === shown];
  return heading(name(agent), about, action, tabs("This agent", Object.entries(TABS).map(tab)));
}
