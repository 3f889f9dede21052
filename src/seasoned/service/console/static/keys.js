// A key presses the control that names it in `aria-keyshortcuts`, and only one that is on show.

import { h } from "./lib/dom.js";
import { ask } from "./lib/parts.js";
import { cancelTyped } from "./review/pending.js";

const OFF = "seasoned.keys-off";
const MAY_REPEAT = ["j", "k"];
const SHORTCUT = /^[jkcrnxz/[\]1-6?]$/;
const FIELDS = "input:not([type=checkbox]), select, textarea";
const TYPING_PAUSE = 1500;
const KEYS = [
  ["j k", "Next and previous lesson"],
  ["c", "Confirm the lesson on show"],
  ["r", "Ask to retire it; Shift+Tab and Enter say yes"],
  ["n", "Write a note to go with the decision"],
  ["x", "Select it, to decide on several at once"],
  ["z", "Cancel the latest decision, until it is sent"],
  ["/", "Search"],
  ["Esc", "Leave a field, or close a dialog"],
  ["[ ]", "Previous and next page"],
  ["1 – 6", "Go to a section"],
  ["?", "This list"],
];

const usable = (control) =>
  control.checkVisibility() && !control.disabled && !control.closest("[inert]");

// Letters that follow other typing are text that has missed its field, and no shortcuts.
let typedAt = -Infinity;

export function endTyping() {
  typedAt = -Infinity;
}

export function onKey(event) {
  const inField = event.target.matches(FIELDS);
  // Some layouts need AltGr, which some systems report as Control with Alt, to type a bracket.
  const chord =
    (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (event.isComposing || chord) return;
  if (event.key === "Escape") endTyping();
  const typing = inField || !SHORTCUT.test(event.key) || event.timeStamp - typedAt < TYPING_PAUSE;
  if (typing && event.key?.length === 1) typedAt = event.timeStamp;
  if (typing && !inField && /^\S$/u.test(event.key)) cancelTyped();
  if (document.querySelector("dialog[open]")) return;
  if (inField && event.key === "Escape") {
    event.preventDefault(); // A search field would empty itself.
    event.target.blur();
  }
  if (typing || localStorage.getItem(OFF)) return;
  if (event.repeat && !MAY_REPEAT.includes(event.key)) return;
  const named = document.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  const control = [...named].find(usable);
  if (!control) return;
  event.preventDefault();
  if (control.matches(FIELDS)) control.focus();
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
