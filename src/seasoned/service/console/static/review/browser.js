// A list of lessons beside the one that is being read.

import { agentPath } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { ago, number } from "../lib/format.js";
import { facts, keyed, kindName, lessonText, name, pager } from "../lib/parts.js";
import { note, offsetOf } from "../lib/route.js";
import { load } from "../lib/states.js";
import { decisionBar } from "./deciding.js";
import { lessonDetail, standing } from "./lesson.js";

const PAGE = 25;
const HISTORY_PAGE = 20;

/**
 * `list({limit, offset})` gives `{episodes, total}`, and `nothing()` is shown if there are none.
 * In a queue the rows name their agents, and a decision moves on to the next lesson.
 */
export function lessonBrowser({ api, params }, { list, nothing, isQueue, onDecided }) {
  const rows = h("div.rows");
  const detail = h("div.detail", { role: "region", "aria-label": "Lesson", tabindex: -1 });
  const body = h("div.split");
  const position = h("span.position.quiet");
  const element = h("div.browser.card", body);
  let page = { episodes: [], total: 0 };
  let offset = offsetOf(params);
  let chosen = params.episode && params.agent ? { id: params.episode, agent: params.agent } : null;
  // A narrow window shows either the list or the lesson.
  const reading = (on) => element.classList.toggle("reading", on);
  const place = () => page.episodes.findIndex(({ id }) => id === chosen?.id);

  async function fetchPage() {
    const asked = offset;
    const found = await list({ limit: PAGE, offset: asked });
    if (found.episodes.length || !asked || asked !== offset) return found;
    offset = Math.min(asked - 1, Math.max(0, found.total - 1));
    offset -= offset % PAGE;
    return fetchPage();
  }

  /** `pick` chooses from the new page what to read; `carried` goes to the decision bar. */
  function refresh(pick, { focus = false, carried } = {}) {
    return load(body, fetchPage, (found) => {
      page = found;
      chosen = pick(page.episodes) ?? null;
      note({ offset, episode: null });
      if (!chosen) return nothing();
      fill(rows, page.episodes.length ? h("ul", page.episodes.map(row)) : nothing());
      queueMicrotask(() => read(chosen, focus, carried));
      const turn = (to) => turnTo(to, 0);
      const shown = page.episodes.length;
      return [
        h("div.list", rows, pager({ offset, size: PAGE, shown, total: page.total }, turn)),
        h("div.reader", detail),
        stepper(),
      ];
    });
  }

  function turnTo(to, at) {
    offset = to;
    refresh((episodes) => episodes.at(at), { focus: true });
  }

  function step(by) {
    const next = page.episodes[place() + by];
    if (next) read(next, true);
    else if (by > 0 && offset + PAGE < page.total) turnTo(offset + PAGE, 0);
    else if (by < 0 && offset > 0) turnTo(Math.max(0, offset - PAGE), -1);
  }

  function showDetail() {
    detail.focus({ preventScroll: true });
    detail.scrollIntoView();
  }

  function back() {
    reading(false);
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

  function row(episode) {
    const onclick = () => {
      reading(true);
      read(episode, true);
    };
    const onkeydown = (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!by) return;
      event.preventDefault();
      step(by);
    };
    const seen = `seen ${number(episode.seen)}×`;
    return h(
      "li",
      h(
        "button.row",
        { onclick, onkeydown },
        h("span.spread", h("span.kind", kindName(episode.kind)), standing(episode)),
        lessonText(episode.lesson),
        facts(isQueue && name(episode.agent), seen, ago(episode.last_seen)),
      ),
    );
  }

  function read(episode, focus, carried) {
    chosen = episode;
    note({ agent: episode.agent, episode: episode.id });
    fill(position, place() >= 0 && `${number(offset + place() + 1)} of ${number(page.total)}`);
    const buttons = [...rows.querySelectorAll(".row")];
    buttons.forEach((button, n) => {
      button.ariaCurrent = n === place() ? "true" : null;
      button.tabIndex = n === Math.max(0, place()) ? 0 : -1;
    });
    const button = buttons[place()];
    button?.scrollIntoView({ block: "nearest" });
    if (focus) button?.focus();

    const path = agentPath(episode.agent, "experience", episode.id);
    const history = (from) => api(path, { params: { limit: HISTORY_PAGE, offset: from } });
    load(
      detail,
      () => history(0),
      (fetched) => {
        const shown = { ...fetched, needs: episode.needs };
        // The row was fetched earlier, and must not contradict what is being decided on.
        if (button && shown.revision !== episode.revision) {
          fill(button, [...row(shown).firstChild.childNodes]);
        }
        if (focus && !button?.checkVisibility()) queueMicrotask(showDetail);
        const send = (decision) => api(path, { method: "PATCH", body: decision });
        const bar = decisionBar(shown, { send, onSaved, onStale, region: body, ...carried });
        return lessonDetail(shown, history, bar);
      },
    );
  }

  function onSaved() {
    if (!element.isConnected) return;
    const at = Math.max(0, place());
    const next = (episodes) => episodes[at] ?? episodes.at(-1);
    refresh(isQueue ? next : same, { focus: true });
    onDecided?.();
  }

  function onStale(carried) {
    if (element.isConnected) refresh(same, { focus: true, carried });
  }

  const same = (episodes) => episodes.find(({ id }) => id === chosen?.id) ?? chosen;

  function restart() {
    offset = 0;
    reading(false);
    refresh((episodes) => episodes[0]);
  }

  reading(chosen !== null);
  refresh(chosen ? same : (episodes) => episodes[0]);
  return { element, restart };
}
