// A list of lessons beside the one that is being read. A narrow window shows one or the other.

import { agentPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { keyed, pager } from "../lib/parts.js";
import { note, offsetOf, openAbove, wasOpenedAbove } from "../lib/route.js";
import { empty, load } from "../lib/states.js";
import { decisionBar } from "./deciding.js";
import { lessonDetail, readLesson } from "./lesson.js";
import { pendingOn } from "./pending.js";
import { selection } from "./selection.js";

const PAGE = 25;
// Rows come and go while they are read, so those around the page are fetched with it.
const MARGIN = 2 * PAGE;

/**
 * `list({limit, offset})` gives `{lessons, total}`, and `nothing(answer)` is shown if it is empty.
 * `row(lesson, lessons)` draws a row, and `above(lesson, previous)` a heading before it, if any.
 * In a queue, a decision moves on to the next lesson, and several can be selected.
 */
export function lessonBrowser(context, { list, nothing, row, above, isQueue }) {
  const { api, params } = context;
  const [rows, pages, body] = [h("div.rows"), h("div"), h("div.split")];
  const detail = h("div.detail", { role: "region", "aria-label": "Lesson", tabindex: -1 });
  const position = h("span.position.quiet");
  const element = h("div.browser.card", body);
  const ticks = isQueue ? selection(context) : null;
  const opened = new Set();
  let known = { lessons: [], total: 0, from: 0 };
  let offset = offsetOf(params);
  let behind = []; // The chosen lesson and those before it, as they were last seen.
  let loading;
  // An address may name an episode, which stands for the lesson that it shows.
  const agent = params.of ?? params.agent;
  const named = agent && (params.lesson || params.episode);
  let chosen = named ? { id: params.lesson, agent, shownBy: params.episode } : null;

  const reading = (on) => element.classList.toggle("reading", on);
  const onPage = () => known.lessons.slice(offset - known.from).slice(0, PAGE);
  const placeIn = (lessons, lesson = chosen) => lessons.findIndex(({ id }) => id === lesson?.id);
  const upTo = (lesson) => known.lessons.slice(0, placeIn(known.lessons, lesson) + 1);

  const first = () => onPage()[0];
  const same = (lesson = chosen) => known.lessons[placeIn(known.lessons, lesson)] ?? lesson;

  /** What follows the last of `passed` that is still listed; at the end, what is still unread. */
  function after(passed) {
    const at = passed.map((one) => placeIn(known.lessons, one)).findLast((place) => place >= 0);
    const open = (one) => !pendingOn(one);
    const following = known.lessons.slice((at ?? -1) + 1);
    return following.find(open) ?? known.lessons.find((one) => open(one) && !opened.has(one.id));
  }

  async function fetchAround(place = offset) {
    const from = Math.max(0, place - MARGIN);
    const found = await list({ offset: from, limit: PAGE + 2 * MARGIN });
    if (found.lessons.length || !from) return { ...found, from };
    return fetchAround(Math.min(from, found.total));
  }

  /** Take in a fetched list, and go to the page of the lesson that `pick` chooses from it. */
  function adopt(found, pick, atTop) {
    const pageOf = (place) => Math.max(found.from, place - (place % PAGE));
    known = found;
    if (!onPage().length) offset = pageOf(found.from + found.lessons.length - 1);
    chosen = pick() ?? null;
    const at = placeIn(known.lessons);
    if (at >= 0 && atTop) offset = found.from + at;
    else if (at >= 0 && placeIn(onPage()) < 0) offset = pageOf(found.from + at);
    note({ offset, lesson: null, of: null });
    drawRows();
  }

  /** Load the list again, and read the lesson that `pick` chooses. */
  function refresh(pick, { focus = false, atTop = false } = {}) {
    loading = load(body, fetchAround, (found) => {
      const [scrolled, before] = [rows.scrollTop, offset];
      adopt(found, pick, atTop);
      if (!chosen) return nothing(found);
      queueMicrotask(() => {
        rows.scrollTop = offset === before ? scrolled : 0;
        read(chosen, focus);
      });
      return [h("div.list", ticks?.bar, rows, pages), h("div.reader", detail), stepper()];
    });
  }

  /** Bring the rows up to date, and leave alone the lesson that is being read. */
  async function relist() {
    const turn = loading;
    const found = await turn.then(() => fetchAround()).catch(() => null);
    if (!found || turn !== loading || !rows.isConnected) return;
    const focused = rows.contains(document.activeElement);
    adopt(found, same);
    const button = mark();
    if (focused) button?.focus({ preventScroll: true });
  }

  function drawRows() {
    const lessons = onPage();
    const boxes = ticks?.boxesFor(lessons);
    const items = lessons.map((one, n) => [
      above?.(one, lessons[n - 1]),
      h("li", boxes?.get(one), rowButton(one)),
    ]);
    fill(rows, lessons.length ? h("ul", items) : nothing(known));
    const turn = (to) => (to > offset ? forward(upTo(lessons.at(-1))) : backward(0));
    fill(pages, pager({ offset, size: PAGE, shown: lessons.length, total: known.total }, turn));
  }

  function forward(passed) {
    const atTop = offset + PAGE < known.total;
    refresh(() => after(passed) ?? same(), { focus: true, atTop });
  }

  function backward(at) {
    offset = Math.max(0, offset - PAGE);
    refresh(() => onPage().at(at), { focus: true });
  }

  function step(by) {
    const at = placeIn(onPage());
    const next = at >= 0 && onPage()[at + by];
    if (next) read(next, true);
    else if (at < 0) refresh(() => after(behind) ?? chosen, { focus: true });
    else if (by > 0) forward(behind);
    else if (offset > 0) backward(Math.min(offset, PAGE) - 1);
  }

  function back() {
    if (wasOpenedAbove()) return history.back();
    reading(false);
    note({ lesson: null, episode: null });
    rows.querySelector("[aria-current]")?.focus();
  }

  const stepper = () =>
    h(
      "div.stepper",
      h("button.plain.back", { onclick: back }, "← All lessons"),
      position,
      keyed("k", "Previous", { onclick: () => step(-1) }, "button.plain"),
      keyed("j", "Next", { onclick: () => step(1) }, "button.plain"),
    );

  function rowButton(lesson) {
    const onclick = () => {
      if (!detail.checkVisibility()) openAbove();
      reading(true);
      read(lesson, true);
    };
    const onkeydown = (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!by) return;
      event.preventDefault();
      step(by);
    };
    const waits = Boolean(pendingOn(lesson));
    return h("button.row", { onclick, onkeydown, "data-pending": waits }, row(lesson, onPage()));
  }

  /** Marks the chosen lesson in the list and in the address, and returns its row. */
  function mark() {
    const at = placeIn(onPage());
    if (at >= 0) behind = upTo(chosen);
    fill(position, at >= 0 && `${number(offset + at + 1)} of ${number(known.total)}`);
    const buttons = [...rows.querySelectorAll(".row")];
    buttons.forEach((button, n) => {
      button.ariaCurrent = n === at ? "true" : null;
      button.tabIndex = n === Math.max(0, at) ? 0 : -1;
      const box = button.previousSibling;
      if (box)
        Object.assign(box, { tabIndex: button.tabIndex, ariaKeyShortcuts: n === at ? "x" : null });
    });
    if (chosen.id && detail.checkVisibility())
      note({ of: isQueue && chosen.agent, lesson: chosen.id, episode: null });
    return buttons[at];
  }

  function read(lesson, focus) {
    chosen = lesson;
    opened.add(lesson.id);
    const button = mark();
    if (detail.checkVisibility()) button?.scrollIntoView({ block: "nearest" });
    if (focus) button?.focus();

    async function get() {
      if (!lesson.id) {
        lesson.id = (await api(agentPath(lesson.agent, "experience", lesson.shownBy))).lesson_id;
        if (element.isConnected) mark();
      }
      return lesson.id && readLesson(api, lesson);
    }

    load(detail, get, (shown) => {
      if (!shown) return empty("No lesson yet", "This work is counted, and has taught nothing.");
      // The row was fetched earlier, and must not contradict what is being decided on.
      if (button && shown.revision !== lesson.revision) fill(button, row(shown, onPage()));
      if (focus && !button?.checkVisibility()) queueMicrotask(showDetail);
      return [lessonDetail(api, shown), decisionBar(context, shown)];
    });
  }

  function showDetail() {
    detail.focus({ preventScroll: true });
    detail.scrollIntoView();
  }

  function onDecision({ detail: { state, ids, lesson } }) {
    if (!element.isConnected) return removeEventListener("decision", onDecision);
    const belongs = lesson && opened.has(lesson.id);
    if (state === "cancelled" && belongs) return refresh(() => same(lesson), { focus: true });
    if (!ids.includes(chosen?.id)) return relist();
    const focus = state === "waiting" || element.contains(document.activeElement);
    const left = () => known.lessons.findLast((one) => !pendingOn(one));
    const onward = () => after(behind) ?? left() ?? (state === "waiting" ? same() : first());
    refresh(isQueue && ["waiting", "saved"].includes(state) ? onward : same, { focus });
  }

  function restart() {
    offset = 0;
    rows.scrollTop = 0;
    reading(false);
    refresh(first);
  }

  addEventListener("decision", onDecision);
  reading(chosen !== null);
  refresh(chosen ? same : first);
  return { element, restart };
}
