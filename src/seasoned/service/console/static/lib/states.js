// What a region shows while it loads, when it is empty, and when it could not load.

import { fill, h } from "./dom.js";
import { prose } from "./format.js";
import { restore } from "./place.js";
import { link } from "./route.js";

const latest = new WeakMap();

/**
 * Fill `region` with `draw(await get())`, and say whether that happened. What the region held stays
 * on show meanwhile, but cannot be used. Of two loads of one region, the later wins.
 */
export async function load(region, get, draw) {
  const turn = {};
  latest.set(region, turn);
  busy(region, true);
  if (!region.hasChildNodes()) fill(region, skeleton());
  const wanted = () => latest.get(region) === turn && region.isConnected;
  try {
    const data = await get();
    if (!wanted()) return false;
    busy(region, false);
    markFields("");
    fill(region, draw(data));
    queueMicrotask(restore); // After any load that `draw` has queued.
    return true;
  } catch (error) {
    if (!wanted()) return false;
    busy(region, false);
    const marked = markFields(error.status === 422 ? error.message : "");
    const retry = () => load(region, get, draw);
    fill(region, marked ? empty("Check the marked field", "") : failure(error, retry));
    if (error.status === undefined) reportError(error);
    return false;
  }
}

/** Put each "name: message" of a refusal beside the field of that name. True if all have one. */
function markFields(refusal) {
  for (const old of document.querySelectorAll(".wrong")) {
    Object.assign(old.previousSibling, { ariaInvalid: null, ariaDescribedByElements: null });
    old.remove();
  }
  const marked = refusal.split(/; (?=[\w.]+: )/).map((part) => {
    const [, name, message] = part.match(/^(\w+)[\w.]*: (.*)/s) ?? [];
    const control = name && document.querySelector(`main [name="${name}"]`);
    if (!control) return false;
    const text = control.matches("select") ? "This is not one of the choices" : message;
    const said = h("span.wrong.sentence", { role: "alert" }, text);
    control.after(said);
    return Object.assign(control, { ariaInvalid: "true", ariaDescribedByElements: [said] });
  });
  return marked.every(Boolean);
}

/** A new element that loads itself. */
export function loaded(get, draw) {
  const region = h("div.stack");
  load(region, get, draw);
  return region;
}

function busy(region, isBusy) {
  region.inert = isBusy;
  region.setAttribute("aria-busy", isBusy);
}

const skeleton = () =>
  h(
    "div.skeleton",
    { role: "status", "aria-label": "Loading" },
    [1, 2, 3, 4].map(() => h("div")),
  );

export const empty = (title, advice, action) =>
  h("div.state", h("h2", title), h("p", prose(advice)), action);

/** `notice` is the service's, and names the agents that may have been meant. */
export const unknownAgent = (notice) =>
  h(
    "div.state",
    h("h2", "There is no such agent"),
    h("p.sentence", notice),
    h("a", { href: link("agents") }, "See all agents"),
  );

export const failure = (error, retry) =>
  h(
    "div.state.broken",
    { role: "alert" },
    h("h2", "This could not be loaded"),
    h("p.sentence", error.message),
    h("button", { onclick: retry }, "Try again"),
  );

export function toast(text) {
  const message = h("p", { onanimationend: () => message.remove() }, text);
  fill(document.getElementById("toast"), message);
}
