// Signs in, and draws the view that the address names.

import { endTyping, onKey } from "./keys.js";
import { client } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { arrive, remember } from "./lib/place.js";
import { current, link, note } from "./lib/route.js";
import { empty, load, toast } from "./lib/states.js";
import { clearDecisions, sendPending } from "./review/pending.js";
import { countWaiting, showWaiting, topBar } from "./shell.js";
import { identify, signInForm } from "./signin.js";
import { agents } from "./views/agents.js";
import { events } from "./views/events.js";
import { feed } from "./views/feed.js";
import { lessons } from "./views/lessons.js";
import { queue } from "./views/queue.js";
import { recall } from "./views/recall.js";
import { record } from "./views/record.js";
import { regrade } from "./views/regrade.js";
import { spend } from "./views/spend.js";
import { teach } from "./views/teach.js";
import { undo } from "./views/undo.js";

const TOKEN = "seasoned.token";
const REFUSED = "Your token is no longer valid. Sign in again.";
const VIEWS = new Map(Object.entries({ queue, agents, feed, events, spend, regrade }));
const AGENT_VIEWS = new Map(Object.entries({ lessons, recall, record, teach, undo }));

const app = document.getElementById("app");
let session = null;

async function start() {
  const token = sessionStorage.getItem(TOKEN);
  if (!token) return signOut();
  const region = h("main");
  fill(app, region);
  const whoever = () =>
    identify(token).catch((error) => {
      if (error.status === 401) signOut(REFUSED);
      throw error;
    });
  await load(region, whoever, (me) => {
    session = { token, me };
    draw();
  });
}

function signIn(token) {
  sessionStorage.setItem(TOKEN, token);
  start();
}

function signOut(reason) {
  session = null;
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith("seasoned.")) sessionStorage.removeItem(key);
  }
  showWaiting(0);
  clearDecisions();
  document.title = "Sign in · Seasoned";
  fill(app, signInForm(reason, signIn));
}

function tenantOf(me, asked) {
  if (me.role !== "owner") return me.tenant;
  return asked || (me.tenants.includes(me.tenant) ? me.tenant : (me.tenants[0] ?? me.tenant));
}

const missing = () =>
  empty("There is no such page", "", h("a", { href: link("queue") }, "Go to the review queue"));

function draw() {
  if (!session) return;
  arrive();
  const { token, me } = session;
  const { view, params } = current();
  const tenant = tenantOf(me, params.tenant);
  if (params.tenant && params.tenant !== tenant)
    toast(`That link is for another tenant. This is ${tenant}.`);
  note({ tenant });
  const api = client(token, tenant, () => session?.token === token && signOut(REFUSED));
  const context = { api, me, tenant, params };

  const ofAgent = params.agent && AGENT_VIEWS.get(view);
  const section = ofAgent ? "agents" : VIEWS.has(view) ? view : null;
  const main = h("main", (ofAgent || VIEWS.get(view) || missing)(context));
  fill(
    app,
    topBar(context, section, async () => (await sendPending()) && signOut()),
    main,
  );
  const title = main.querySelector("h1");
  title?.focus();
  document.title = title ? `${title.textContent} · Seasoned` : "Seasoned";
  session.recount = () => countWaiting(api, main);
  session.recount();
}

history.scrollRestoration = "manual";
addEventListener("scroll", remember, { capture: true });
addEventListener("hashchange", draw);
addEventListener("decision", ({ detail }) => detail.sending && session?.recount());
addEventListener("keydown", onKey);
addEventListener("pointerdown", endTyping);
start();
