// A person teaches an agent a rule, after seeing it masked and beside the lessons nearest to it.

import { agentPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { field, textField } from "../lib/filters.js";
import { act, card, kindName, lessonText, name, terms } from "../lib/parts.js";
import { link } from "../lib/route.js";
import { load } from "../lib/states.js";
import { rowWithKind } from "../review/rows.js";
import { agentHeading, kindField } from "./agents.js";

const ABOUT = "Teach it a rule in your own words. It is stored masked, as a confirmed lesson.";
const MAX_LESSON = 4000;
const MASKED = "Masking took something out. Reword the rule if it needs that.";

function preview(api, agent, lesson, { text, kind, tools, nearest, notice }) {
  const boxes = nearest.map(({ id }) => h("input", { type: "checkbox", value: id }));
  async function teach() {
    const replaces = boxes.filter((box) => box.checked).map((box) => box.value);
    const body = { ...lesson, replaces };
    const { id } = await api(agentPath(agent, "lessons"), { method: "POST", body });
    location.assign(link("lessons", { agent, lesson: id }));
  }
  const near = (one, n) =>
    h("li", h("div.row", rowWithKind(one), h("label", boxes[n], " Replace this lesson")));
  return h(
    "div.columns",
    card(
      "As it will be stored",
      notice && h("p.warning.sentence", notice),
      h("blockquote.note", lessonText(text)),
      text !== lesson.text && h("p.warning", MASKED),
      terms([["Kind", kindName(kind)], tools.length > 0 && ["Tools", name(tools.join(", "))]]),
      act("Teach this rule", teach),
    ),
    card(
      "The nearest lessons",
      nearest.length
        ? h("div.rows.flush", h("ul", nearest.map(near)))
        : h("p.quiet", "No live lesson is like it."),
    ),
  );
}

export function teach({ api, params }) {
  const { agent } = params;
  const shown = h("div");

  function onsubmit(event) {
    event.preventDefault();
    const { text, kind, tools, always } = Object.fromEntries(new FormData(event.target));
    const body = {
      text: text.trim(),
      kind: kind.trim() || undefined,
      tools: tools.split(/[\s,]+/).filter(Boolean),
      always: Boolean(always),
    };
    const region = h("div.stack");
    fill(shown, region);
    const get = () => api(agentPath(agent, "lessons", "preview"), { method: "POST", body });
    load(region, get, (answer) => preview(api, agent, body, answer));
  }

  const text = { name: "text", rows: 3, required: true, maxlength: MAX_LESSON, dir: "auto" };
  const form = h(
    "form.stack",
    // Only what has been previewed can be taught.
    { onsubmit, oninput: () => fill(shown) },
    h("div.filters", field("The rule", h("textarea", text))),
    h(
      "div.filters",
      kindField(api, params),
      textField("Tools that it is about (optional)", "tools", {}),
    ),
    h(
      "div.spread",
      h("label", h("input", { type: "checkbox", name: "always" }), " Give it in every recall"),
      h("button.primary", "Preview"),
    ),
  );
  return [agentHeading(agent, "teach", ABOUT), card("Teach a rule", form), shown];
}
