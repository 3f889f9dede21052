// Numbers, times and names as a person reads them.

import { h } from "./dom.js";

const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "always" });
const UNITS = { year: 31536e3, month: 2592e3, day: 86400, hour: 3600, minute: 60 };

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;
export const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
export const words = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Only all is 100%, and only none is 0%. */
export function percent(share) {
  const whole = Math.round(share * 100);
  if (whole === 100 && share < 1) return ">99%";
  return whole === 0 && share > 0 ? "<1%" : `${whole}%`;
}

/** A difference of two shares, in percentage points with its sign. */
export const points = (share) =>
  (share * 100)
    .toLocaleString("en", {
      signDisplay: "exceptZero",
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    })
    .replace("-", "−");

export const day = (date) =>
  new Date(date).toLocaleDateString("en", { dateStyle: "medium", timeZone: "UTC" });

export const dateAndTime = (time) =>
  h(
    "time",
    { datetime: time },
    new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }),
  );

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds >= size) ?? [];
  const text = unit ? RELATIVE.format(-Math.floor(seconds / size), unit) : "just now";
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, text);
}

/** Our own prose, with `backticks` as code. Not for text that came from an event. */
export const prose = (text) => text.split("`").map((part, n) => (n % 2 ? h("code", part) : part));
