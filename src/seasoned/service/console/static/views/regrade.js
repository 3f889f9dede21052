// Previews of a regrade, and the reports that the service keeps, each at its own address.

import { fill, h } from "../lib/dom.js";
import { ago, count, number, words } from "../lib/format.js";
import {
  act,
  badge,
  facts,
  figures,
  heading,
  kindName,
  lessonText,
  name,
  paged,
  pager,
  sure,
  table,
} from "../lib/parts.js";
import { link, offsetOf, vary } from "../lib/route.js";
import { empty, loaded } from "../lib/states.js";

const PATH = "experience/regrade";
const POLL = 700;
const RECHECK = 30_000;
const PAGE = 50;
const ORDER = ["retire", "replace", "merge", "keep"];
const TONES = { retire: "failed", replace: "partial", merge: "repeated", keep: "keep" };
const ABOUT =
  "The manager's model reads every tenant's lessons, to merge repeats, replace the outdated and " +
  "retire the useless.";
const IDLE =
  "A preview changes nothing, but it does cost model tokens. Confirmed lessons are never sent.";
const APPLY =
  "It is carried out as shown, with no model call. What it retires is retired for good.";
const STALE =
  "Some of these lessons have changed since this preview, and applying it leaves them alone. " +
  "Preview it again to include them.";

function report({ dry_run: preview, actions, model, tokens, unanswered, ...counts }, apply) {
  if (!actions.length) {
    return h(
      "div.card",
      empty("No lessons to regrade", "Only live lessons that no person has confirmed are sent."),
    );
  }
  const lessons = new Map(actions.map((one) => [one.lesson_id, one.lesson]));
  const action = (one) => badge(TONES[one.action], words(one.action));
  const successor = (one) =>
    h(
      "p.note",
      h("span.quiet", one.action === "replace" ? "By" : "Into"),
      lessonText(lessons.get(one.into_lesson)),
    );
  function lesson(one) {
    const { tenant, agent, lesson_id: id } = one;
    const href = link("lessons", { tenant, agent, lesson: id });
    return [
      h("a.bare", { href }, lessonText(one.lesson)),
      one.into && successor(one),
      h("p", facts(name(tenant), name(agent), kindName(one.kind))),
    ];
  }
  const columns = [
    ["Action", action],
    ["Lesson", lesson, "long"],
    ["Why", ({ reason }) => name(reason), "long"],
  ];
  const sorted = actions.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action));
  return [
    figures([
      [preview ? "Would retire" : "Retired", number(counts.retired)],
      [preview ? "Would replace" : "Replaced", number(counts.replaced)],
      [preview ? "Would merge" : "Merged", number(counts.merged)],
      [preview ? "Would keep" : "Kept", number(counts.kept)],
      ["Tokens", number(tokens)],
    ]),
    unanswered > 0 &&
      h("p.problem", `The model gave no verdict on ${count(unanswered, "lesson")}.`),
    h(
      "div.spread",
      h("p.quiet", "Judged by ", name(model), ". ", preview ? "Nothing was changed." : "Applied."),
      preview && counts.kept < actions.length && act("Apply as shown", apply),
    ),
    h(
      "div.card",
      paged(sorted, PAGE, (page) => table("Actions", columns, page)),
    ),
  ];
}

const when = ({ created }) =>
  new Date(created).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

const sortOf = (job) => (job.dry_run ? "Preview" : "Applied");

function standing({ state, stale }) {
  if (state === "done") return stale ? badge("partial", "Out of date") : badge("worked", "Done");
  return badge(state === "failed" ? "failed" : "repeated", words(state));
}

const counted = (field) => (job) => job.state === "done" && number(job.report[field]);
const KEPT_COLUMNS = [
  ["Started", (job) => h("a", { href: link("regrade", { report: job.id }) }, when(job))],
  ["By", (job) => job.by && name(job.by)],
  ["Run", (job) => [sortOf(job), " ", standing(job)]],
  ["Retire", counted("retired"), "number"],
  ["Replace", counted("replaced"), "number"],
  ["Merge", counted("merged"), "number"],
  ["Keep", counted("kept"), "number"],
];

function keptReports(api, offset) {
  const turn = (to) => location.assign(vary({ offset: to }));
  return loaded(
    () => api(PATH, { tenant: null, params: { offset, limit: PAGE } }),
    ({ jobs, total }) =>
      total
        ? [
            h("p.quiet", IDLE),
            h(
              "div.card",
              table("Reports", KEPT_COLUMNS, jobs),
              pager({ offset, size: PAGE, shown: jobs.length, total }, turn),
            ),
          ]
        : h("div.card", empty("See what a regrade would do", IDLE)),
  );
}

function body(job, apply) {
  if (job.error) return h("p.problem", { role: "alert" }, `The regrade failed: ${job.error}`);
  if (job.report) return report(job.report, apply);
  const working = h("progress", { "aria-label": "Regrade in progress" });
  return h("div.card", empty("The model is reading", "You can leave and come back.", working));
}

/** It asks again until the run has ended, and then until the report is out of date. */
function oneReport(api, id, button) {
  const path = `${PATH}/${encodeURIComponent(id)}`;
  const get = () => api(path, { tenant: null });
  const [warning, region] = [h("p.warning", { role: "status" }), h("div.stack")];
  let applied = false;

  async function apply() {
    if (!(await sure("Apply this regrade?", APPLY, "Apply"))) return;
    const done = await api(`${path}/apply`, { tenant: null, method: "POST" });
    applied = true;
    fill(warning);
    fill(region, report(done));
  }

  function follow(job, before) {
    if (applied) return;
    button.disabled = job.state === "running";
    fill(warning, job.stale && STALE);
    if (job.state !== before?.state) fill(region, body(job, apply));
    if (job.state === "failed" || job.stale || (job.report && !job.dry_run)) return;
    const again = async () => region.isConnected && follow(await get().catch(() => job), job);
    setTimeout(again, job.report ? RECHECK : POLL);
  }

  return loaded(get, (job) => {
    follow(job);
    const about = facts(ago(job.created), job.by && ["by ", name(job.by)]);
    const all = h("a", { href: link("regrade") }, "All reports");
    return [
      h("div.spread", h("div", h("h2", `${sortOf(job)}, ${when(job)}`), about), all),
      warning,
      region,
    ];
  });
}

export function regrade({ api, me, params }) {
  if (me.role !== "owner") {
    return [
      heading("Regrade", ABOUT),
      empty("For the owner only", "A regrade covers all tenants."),
    ];
  }
  const problem = h("p.problem.sentence", { role: "alert" });
  const button = h("button.primary", { onclick: begin }, "Preview a regrade");

  async function begin() {
    button.disabled = true;
    const order = { method: "POST", body: { dry_run: true }, prefer: "respond-async" };
    try {
      const job = await api(PATH, { tenant: null, ...order });
      if (button.isConnected) location.assign(link("regrade", { report: job.id }));
    } catch (error) {
      fill(problem, error.message);
      button.disabled = false;
    }
  }

  const shown = params.report
    ? oneReport(api, params.report, button)
    : keptReports(api, offsetOf(params));
  return [heading("Regrade", ABOUT, button), problem, shown];
}
