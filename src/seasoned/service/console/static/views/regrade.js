// A dry run of a regrade. It is a job on the service, so it outlives this view and a reload.

import { Problem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, number, prose, words } from "../lib/format.js";
import {
  badge,
  facts,
  figures,
  heading,
  kindName,
  lessonText,
  name,
  paged,
  table,
} from "../lib/parts.js";
import { link } from "../lib/route.js";
import { empty, failure } from "../lib/states.js";

const JOB = "seasoned.regrade";
const PATH = "experience/regrade";
const POLL = 700;
const PAGE = 50;
const ORDER = ["retire", "merge", "keep"];
const TONES = { retire: "failed", merge: "repeated", keep: "keep" };
const ABOUT =
  "The manager's model reads every tenant's lessons, to merge repeats and retire the useless.";
const IDLE =
  "A preview changes nothing, but it does cost model tokens. Confirmed lessons are never sent.";
const APPLY =
  "Nothing was changed. `seasoned regrade --apply` asks the model again, and acts on that answer.";

function report({ actions, model, tokens, unanswered, ...counts }) {
  if (!actions.length) {
    return h(
      "div.card",
      empty("No lessons to regrade", "Only live lessons that no person has confirmed are sent."),
    );
  }
  const lessons = new Map(actions.map((one) => [one.episode, one.lesson]));
  const action = (one) => badge(TONES[one.action], words(one.action));
  const lesson = ({ tenant, agent, episode, kind, into, lesson: text }) => [
    h("a.bare", { href: link("lessons", { tenant, agent, episode }) }, lessonText(text)),
    into && h("p.note", h("span.quiet", "Into"), lessonText(lessons.get(into))),
    h("p", facts(name(tenant), name(agent), kindName(kind))),
  ];
  const columns = [
    ["Action", action],
    ["Lesson", lesson, "long"],
    ["Why", ({ reason }) => name(reason), "long"],
  ];
  const sorted = actions.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
  return [
    figures([
      ["Would retire", number(counts.retired)],
      ["Would merge", number(counts.merged)],
      ["Would keep", number(counts.kept)],
      ["Tokens", number(tokens)],
    ]),
    unanswered > 0 &&
      h("p.problem", `The model gave no verdict on ${count(unanswered, "lesson")}.`),
    h("p.quiet", "Judged by ", name(model), ". ", prose(APPLY)),
    h(
      "div.card",
      paged(sorted, PAGE, (page) => table("Proposed actions", columns, page)),
    ),
  ];
}

export function regrade({ api, me }) {
  if (me.role !== "owner") {
    return [
      heading("Regrade", ABOUT),
      empty("For the owner only", "A regrade covers all tenants."),
    ];
  }
  const region = h("div.stack");
  const button = h("button.primary", { onclick: () => follow(begin) }, "Preview a regrade");
  const poll = () => api(`${PATH}/${sessionStorage.getItem(JOB)}`, { tenant: null });

  async function begin() {
    const order = { method: "POST", body: { dry_run: true }, prefer: "respond-async" };
    const job = await api(PATH, { tenant: null, ...order });
    sessionStorage.setItem(JOB, job.id);
    return job;
  }

  async function follow(first) {
    button.disabled = true;
    const working = h("progress", { "aria-label": "Regrade in progress" });
    fill(
      region,
      h("div.card", empty("The model is reading", "You can leave and come back.", working)),
    );
    let retry = first;
    try {
      let job = await first();
      retry = poll; // Trying again must not pay for a second run while this one lives.
      while (job.state === "running" && region.isConnected) {
        await new Promise((resolve) => setTimeout(resolve, POLL));
        job = await poll();
      }
      if (job.state === "failed") throw new Problem(410, `The regrade failed: ${job.error}`);
      if (job.report) fill(region, report(job.report));
    } catch (error) {
      if ([404, 410].includes(error.status)) {
        sessionStorage.removeItem(JOB);
        retry = begin;
      }
      fill(
        region,
        h(
          "div.card",
          failure(error, () => follow(retry)),
        ),
      );
    }
    button.disabled = false;
  }

  if (sessionStorage.getItem(JOB)) follow(poll);
  else fill(region, h("div.card", empty("See what a regrade would do", IDLE)));
  return [heading("Regrade", ABOUT, button), region];
}
