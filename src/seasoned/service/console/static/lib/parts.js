// Small parts that several views share.

import { fill, h } from "./dom.js";
import { number, words } from "./format.js";
import { current, note, offsetOf } from "./route.js";

export const OUTCOMES = ["worked", "partial", "corrected", "failed"];

const FEW = 3;

export const badge = (tone, text = words(tone)) => h("span.badge", { "data-tone": tone }, text);

export const outcome = (name, text = words(name)) => h("span.dot", { "data-tone": name }, text);

/** A name that came from an event: its direction cannot spill into the text around it. */
export const name = (text) => h("bdi", text);

export const kindName = (kind) => name(words(kind));

export const lessonText = (lesson) =>
  lesson ? h("span.lesson", { dir: "auto" }, lesson) : h("span.lesson.quiet", "No lesson yet");

export const facts = (...items) =>
  h(
    "span.facts",
    items.filter(Boolean).map((one) => h("span", one)),
  );

/** `pairs` are each a label and what it labels. */
export const terms = (pairs) =>
  h(
    "dl.terms",
    pairs.filter(Boolean).map(([label, value]) => [h("dt", label), h("dd", value)]),
  );

/** The first few items, and the rest on request. */
export function few(items, draw) {
  const rest = items.slice(FEW);
  return [
    h("ul", items.slice(0, FEW).map(draw)),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul", rest.map(draw))),
  ];
}

export const heading = (title, about, ...controls) =>
  h(
    "header.heading",
    h("div", h("h1", { tabindex: -1 }, title), h("p.quiet", about)),
    h("div.controls", controls),
  );

export const card = (title, ...children) => h("section.card.padded", h("h2", title), children);

export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.map(([label, value]) => h("div.card", h("dt", label), h("dd", value))),
  );

/** A button that a key presses too. */
export const keyed = (key, label, attributes, selector = "button") =>
  h(
    selector,
    { "aria-keyshortcuts": key, ...attributes },
    label,
    h("kbd", { "aria-hidden": "true" }, key),
  );

/** A button that is off while its `work` is under way, and says so if that fails. */
export function act(label, work, selector = "button.primary") {
  const alert = h("p.problem.sentence", { role: "alert" });
  async function onclick() {
    button.disabled = true;
    fill(alert);
    await work().catch((error) => fill(alert, error.message));
    button.disabled = false;
  }
  const button = h(selector, { onclick }, label);
  return h("div.controls", button, alert);
}

/** `pairs` are each a value and its text. */
export const options = (pairs, chosen) =>
  pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text));

export const choice = (label, pairs, chosen, onChoose) =>
  h(
    "select",
    { "aria-label": label, onchange: (event) => onChoose(event.target.value) },
    options(pairs, chosen),
  );

/** `links` are triples of an address, its text, and whether it is the one on show. */
export const tabs = (label, links) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    links.map(([href, text, on]) => h("a", { href, "aria-current": on && "page" }, text)),
  );

/** A column is `[title, cell of a row, "number" to set it right]`. */
export function table(label, columns, rows) {
  const head = columns.map(([title, , sort]) => h("th", { scope: "col", class: sort }, title));
  const cells = (row) =>
    columns.map(([title, cell, sort]) =>
      h("td", { class: sort, "data-title": title }, h("div", cell(row))),
    );
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h("thead", h("tr", head)),
      h(
        "tbody",
        rows.map((row) => h("tr", cells(row))),
      ),
    ),
  );
}

/** With no `total`, `more` says whether another page follows. */
export function pager({ offset, size, shown, total, more = offset + shown < total }, onTurn) {
  const turn = (key, label, to, possible) =>
    keyed(key, label, { disabled: !possible, onclick: () => onTurn(to) }, "button.plain");
  const range = `${number(offset + 1)}–${number(offset + shown)}`;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    h("span.quiet", shown > 0 && range, shown > 0 && total > 0 && ` of ${number(total)}`),
    (offset > 0 || more) && [
      turn("[", "Previous page", Math.max(0, offset - size), offset > 0),
      turn("]", "Next page", offset + size, more),
    ],
  );
}

/** Pages a list that is all here already. The address keeps the page under `name`. */
export function paged(items, size, draw, name = "from") {
  const region = h("div");
  const show = (offset) => {
    note({ [name]: offset });
    const page = items.slice(offset, offset + size);
    const place = { offset, size, shown: page.length, total: items.length };
    region.replaceChildren(draw(page), items.length > size ? pager(place, show) : "");
  };
  const asked = offsetOf(current().params, name);
  show(asked < items.length ? asked : 0);
  return region;
}

/** Ask before something is done. Cancel has the focus. */
export const sure = (question, warning, yes) =>
  ask(question, h("p", warning), [
    h("button", { autofocus: true }, "Cancel"),
    h("button.primary", { value: "yes" }, yes),
  ]);

/** Show a modal dialog. Resolves to the value of the button that closed it; "" for Escape. */
export function ask(title, body, buttons) {
  const onclick = ({ target }) => target.matches("button") && dialog.close(target.value);
  const dialog = h(
    "dialog",
    // A key that is still held from opening the dialog must not answer it.
    { "aria-label": title, onkeydown: (event) => event.repeat && event.preventDefault() },
    h("h2", title),
    body,
    h("div.controls", { onclick }, buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  const dismiss = () => dialog.close();
  addEventListener("hashchange", dismiss);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      removeEventListener("hashchange", dismiss);
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}
