// A row of labelled fields whose values live in the address.

import { Problem } from "./api.js";
import { fill, h } from "./dom.js";
import { options } from "./parts.js";
import { current } from "./route.js";

export function field(label, control) {
  control.ariaLabel = label; // Without the message that may stand beside it.
  return h("label", h("span.quiet.small", label), control);
}

/** Give a choice its `values`. The one that is chosen stays, even if it is none of them. */
export function offer(select, values, say = (value) => value, chosen = select.value) {
  const pairs = [...new Set(["", ...values, chosen])].map((one) => [one, one ? say(one) : "Any"]);
  return fill(select, options(pairs, chosen));
}

/** A choice among `values`, or of none. */
export const anyOf = (name, values, chosen = "", say) =>
  offer(h("select", { name }), values, say, chosen);

export const textField = (label, name, params) =>
  field(label, h("input", { name, value: params[name], spellcheck: "false" }));

// The address holds times in UTC, and the fields show them in the reader's zone.
export const toUtc = (local) => local && new Date(local).toISOString();

export function timeField(label, name, params) {
  const time = new Date(params[name]);
  const value = new Date(time - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);
  return field(label, h("input", { name, type: "datetime-local", max: "9999-12-31T23:59", value }));
}

/** Throws, as the service does for a wrong value, if no time can lie between the two. */
export function checkRange({ since, until }) {
  if (new Date(since) >= new Date(until))
    throw new Problem(422, "until: should be after the start");
}

/** These parameters, as far as the address holds them now. */
export function wanted(names) {
  const { params } = current();
  return Object.fromEntries(names.filter((one) => params[one]).map((one) => [one, params[one]]));
}

/** `onApply` gets the fields' values by name. A choice applies itself. */
export function filters(label, onApply, ...fields) {
  const onsubmit = (event) => {
    event.preventDefault();
    onApply(Object.fromEntries(new FormData(event.target)));
  };
  const onchange = ({ target }) => target.matches("select") && target.form.requestSubmit();
  return h("form.filters", { role: "search", "aria-label": label, onsubmit, onchange }, fields);
}
