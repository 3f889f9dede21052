// A key presses the control that names it in `aria-keyshortcuts`, and only one that is on show.

import { h } from "./lib/dom.js";
import { ask } from "./lib/parts.js";

const OFF = "seasoned.keys-off";
const MAY_REPEAT = ["j", "k"];
const KEYS = [
  ["j k", "Next and previous lesson"],
  ["c", "Confirm the lesson on show"],
  ["r", "Retire it; Enter answers the question"],
  ["n", "Write a note to go with the decision"],
  ["/", "Search"],
  ["Esc", "Leave a field, or close a dialog"],
  ["[ ]", "Previous and next page"],
  ["1 – 6", "Go to a section"],
  ["?", "This list"],
];

const usable = (control) =>
  control.checkVisibility() && !control.disabled && !control.closest("[inert]");

export function onKey(event) {
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, select, textarea")) {
    if (
      event.key === "Escape" ||
      (event.key === "Enter" && event.target.matches("input[aria-keyshortcuts]"))
    ) {
      event.preventDefault(); // A search field would empty itself.
      event.target.blur();
    }
    return;
  }
  // Some layouts need AltGr, which some systems report as Control with Alt, to type a bracket.
  const chord =
    (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (chord || localStorage.getItem(OFF)) return;
  if (event.repeat && !MAY_REPEAT.includes(event.key)) return;
  const named = document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  const control = [...named].find(usable);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
}

export function showKeys() {
  const caps = (keys) => keys.split(" ").map((key) => (key === "–" ? key : h("kbd", key)));
  const onchange = ({ target }) =>
    target.checked ? localStorage.removeItem(OFF) : localStorage.setItem(OFF, "1");
  const toggle = h("input", { type: "checkbox", checked: !localStorage.getItem(OFF), onchange });
  ask(
    "Keyboard",
    [
      h(
        "dl.keys",
        KEYS.map(([keys, does]) => [h("dt", caps(keys)), h("dd", does)]),
      ),
      h("label", toggle, " Use single-key shortcuts"),
    ],
    h("button", { autofocus: true }, "Close"),
  );
}
