// The address holds what is on show, so that a reload or a shared link brings it back.

import { arrive, remember } from "./place.js";

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "queue", params: Object.fromEntries(new URLSearchParams(query)) };
}

export const query = (params) =>
  new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();

/** The address of a view, in the tenant on show unless `params` names another. */
export function link(view, params = {}) {
  const search = query({ tenant: current().params.tenant, ...params });
  return `#/${view}${search && "?"}${search}`;
}

/** Write to the address without drawing the view again. An empty value is taken out. */
export function note(changes) {
  const { view, params } = current();
  history.replaceState(history.state, "", link(view, { ...params, ...changes }));
}

/** Add an entry to the tab's history, for something that covers the view until Back closes it. */
export function openAbove() {
  remember();
  history.pushState({ above: true }, "");
  arrive();
}

export const wasOpenedAbove = () => Boolean(history.state?.above);

/** The address of the view on show, with other parameters. */
export function vary(changes) {
  const { view, params } = current();
  return link(view, { ...params, ...changes });
}

export const offsetOf = (params, name = "offset") =>
  Math.max(0, Number.parseInt(params[name], 10) || 0);
