// Decisions wait a few seconds before they are sent, and can be cancelled until then.
// Each step is announced on the window as a "decision" event, for whichever view is on show.

import { fill, h } from "../lib/dom.js";
import { keyed } from "../lib/parts.js";
import { toast } from "../lib/states.js";

const DELAY = 5000;

const region = document.getElementById("decisions");
const pending = new Set();

export const pendingOn = ({ id }) => [...pending].find(({ ids }) => ids.includes(id));

function announce(decision, state) {
  if (state !== "waiting") {
    pending.delete(decision);
    decision.element.remove();
  }
  dispatchEvent(new CustomEvent("decision", { detail: { ...decision, state } }));
}

function complain(problem) {
  const dismiss = h("button", { onclick: () => element.remove() }, "Dismiss");
  const element = h("div.unsaved", { role: "alert" }, h("div", problem), dismiss);
  region.append(element);
}

/** Resolves to whether all of it was saved. */
function send(decision) {
  clearTimeout(decision.timer);
  decision.cancel.disabled = true;
  decision.sending ??= decision.send().then((problems) => {
    problems.forEach(complain);
    announce(decision, problems.length ? "failed" : "saved");
    return !problems.length;
  });
  return decision.sending;
}

function cancel(decision) {
  clearTimeout(decision.timer);
  announce(decision, "cancelled");
}

/**
 * `title` and `about` say what it does, `ids` are the lessons that it touches, and `lesson` is the
 * one to go back to. `send()` resolves to a message for each thing that was not saved.
 */
export function postpone(decision) {
  const { title, about } = decision;
  decision.cancel = keyed("z", "Cancel", { onclick: () => cancel(decision) });
  decision.element = h("div.pending", h("p", h("strong", title), " ", about), decision.cancel);
  decision.timer = setTimeout(send, DELAY, decision);
  pending.add(decision);
  region.prepend(decision.element); // The key presses the first: the latest.
  announce(decision, "waiting");
}

/** More letters have followed, so the keys that made these decisions were the start of a word. */
export function cancelTyped() {
  const typed = [...pending].filter((one) => one.byKey && !one.sending);
  typed.reverse().forEach(cancel);
  if (typed.length) toast("That looked like typing, so nothing was decided.");
}

/** Send them now. Resolves to whether all were saved. */
export const sendPending = async () => (await Promise.all([...pending].map(send))).every(Boolean);

export const clearDecisions = () => fill(region);

addEventListener("beforeunload", (event) => pending.size && event.preventDefault());
