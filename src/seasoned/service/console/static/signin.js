// Asks for a token, and lets through those that may review.

import { Problem, request } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { prose } from "./lib/format.js";

const HINT = "Use `SEASONED_TOKEN`, or make an operator's token with `seasoned token create NAME`.";

export async function identify(token) {
  const me = await request("api/me", { token });
  if (me.role === "agent") {
    throw new Problem(403, "This is an agent's token. Use an operator's or the owner's.");
  }
  return me;
}

export function signInForm(reason, onToken) {
  const alert = h("p.problem.sentence", { role: "alert" }, reason);
  const field = h("input", { id: "token", type: "password", required: true, autocomplete: "off" });
  const button = h("button.primary", "Sign in");

  async function onsubmit(event) {
    event.preventDefault();
    const token = field.value.trim();
    button.disabled = true;
    try {
      await identify(token);
      onToken(token);
    } catch (error) {
      fill(alert, error.status === 401 ? "This token is not valid." : error.message);
      button.disabled = false;
      field.select();
    }
  }

  queueMicrotask(() => field.focus());
  return h(
    "main.signin",
    h(
      "form.card",
      { onsubmit },
      h("h1.brand", h("img", { src: "console/icon.svg", alt: "" }), "Seasoned"),
      h("p.quiet", "Review what your agents have learned."),
      h("label", { for: "token" }, "Token"),
      field,
      alert,
      button,
      h("p.quiet.small", prose(HINT), " It is kept in this tab only."),
    ),
  );
}
