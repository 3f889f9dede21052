// Ticks on the rows of a page, to decide on several lessons at once.

import { fill, h } from "../lib/dom.js";
import { decideSeveral } from "./deciding.js";
import { pendingOn } from "./pending.js";

export function selection(context) {
  const bar = h("div.selection");
  let boxes = new Map();
  const ticked = () => [...boxes.keys()].filter((lesson) => boxes.get(lesson).checked);

  const all = h("input", {
    type: "checkbox",
    "aria-label": "Select this page",
    onchange() {
      for (const box of boxes.values()) box.checked = all.checked;
      update();
    },
  });
  const label = h("span.quiet");
  const buttons = Object.entries({ retire: "Retire selected", confirm: "Confirm selected" }).map(
    ([action, text]) =>
      h("button", { onclick: () => decideSeveral(context, ticked(), action) }, text),
  );
  fill(bar, h("label", all, label), buttons);

  function update() {
    const { length } = ticked();
    all.checked = length > 0 && length === boxes.size;
    all.indeterminate = length > 0 && !all.checked;
    fill(label, length ? `${length} selected` : "Select this page");
    for (const button of buttons) button.hidden = !length;
  }

  /** A box for each of these lessons that can be decided on. Those still here keep their ticks. */
  function boxesFor(lessons) {
    const kept = new Set(ticked().map(({ id }) => id));
    const box = ({ id }) =>
      h("input", {
        type: "checkbox",
        "aria-label": "Select",
        checked: kept.has(id),
        onchange: update,
      });
    boxes = new Map(lessons.filter((one) => !pendingOn(one)).map((one) => [one, box(one)]));
    update();
    return boxes;
  }

  return { bar, boxesFor };
}
