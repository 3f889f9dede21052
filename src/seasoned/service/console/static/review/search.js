// The search and the filters above a list of lessons.

import { h } from "../lib/dom.js";
import { anyOf, field, filters } from "../lib/filters.js";
import { count, words } from "../lib/format.js";
import { note, vary } from "../lib/route.js";
import { empty, unknownAgent } from "../lib/states.js";
import { BASES } from "./standing.js";

const TYPING_PAUSE = 250;
const MAX_QUERY = 1000;

export const basisField = (params) =>
  field("Basis", anyOf("basis", Object.keys(BASES), params.basis, words));

/** `onChange` is called once the address holds the fields' values. */
export function searchForm(params, onChange, ...fields) {
  let typing;
  const search = h("input", {
    name: "query",
    type: "search",
    "aria-keyshortcuts": "/",
    maxlength: MAX_QUERY,
    value: params.query,
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(apply, TYPING_PAUSE);
    },
  });
  function apply() {
    clearTimeout(typing);
    if (!form.isConnected) return;
    note({ ...Object.fromEntries(new FormData(form)), query: search.value.trim() });
    onChange();
  }
  const form = filters("Lessons", apply, field("Search lessons", search), fields);
  form.classList.add("search");
  return form;
}

/** Adds `hidden` to an empty answer: how many lessons the search finds without the filters. */
export async function searched(list, { query, ...others }, page) {
  const found = await list({ query, ...others, ...page });
  if (found.total || !query || !Object.values(others).some(Boolean)) return found;
  return { ...found, hidden: (await list({ query, limit: 1 })).total };
}

/** Why a list is empty, if its agent's name or one of the `wanted` values is the reason. */
export function whyEmpty({ notice, hidden }, wanted) {
  if (notice) return unknownAgent(notice);
  if (!Object.values(wanted).some(Boolean)) return null;
  const none = Object.fromEntries(Object.keys(wanted).map((name) => [name, null]));
  const clear = (text, query) => h("a", { href: vary({ ...none, query }) }, text);
  return hidden
    ? empty(
        "The filters hide every match",
        `The search alone finds ${count(hidden, "lesson")}.`,
        clear("Clear the filters", wanted.query),
      )
    : empty("No lesson matches", "", clear("Clear the search and filters"));
}
