// The fields that narrow the list of events.

import { h } from "../lib/dom.js";
import { anyOf, field, filters, textField, timeField, toUtc } from "../lib/filters.js";
import { vary } from "../lib/route.js";

const TYPES = ["ticket-closed", "run-result", "human-reply", "remember", "feedback"];

/** `reason` is the choice of reasons, which the view fills once it knows them. */
export function filterForm(params, reason) {
  function apply({ since, until, ...fields }) {
    const rest = { ...fields, id: fields.id.trim(), agent: fields.agent.trim() };
    // The state on show may hold none of what is now asked for, so the view picks one again.
    const changed = Object.keys(rest).some((one) => rest[one] !== (params[one] ?? ""));
    const state = changed && params.state !== "all" ? null : params.state;
    const times = { since: toUtc(since), until: toUtc(until) };
    location.assign(vary({ ...rest, ...times, state, key: null, after: null }));
  }
  return filters(
    "Events",
    apply,
    textField("Event id", "id", params),
    textField("Agent", "agent", params),
    field("Type", anyOf("type", TYPES, params.type)),
    field("Reason", reason),
    timeField("From", "since", params),
    timeField("Before", "until", params),
    h("button.primary", "Find"),
  );
}
