// Fields whose values live in the state, and other parts that several views share.

import { state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { classes, clock } from "../draw/parts.js";

/** @import { Markup, Props } from "../draw/dom.js" */

/**
 * A browser must not offer one person's entries to the next.
 * @type {(value: string, set: (value: string) => void, props: Props) => Markup}
 */
export const input = (value, set, props) =>
  h("input", {
    autocomplete: "off",
    spellcheck: "false",
    value,
    oninput: ({ target }) => update(() => set(target.value)),
    ...props,
  });

/** @type {(name: "code" | "command" | "name" | "question" | "chat", label: string, props?: Props) => Markup} */
export const field = (name, label, props = {}) =>
  input(state.fields[name], (value) => (state.fields[name] = value), {
    "aria-label": label,
    placeholder: label,
    ...props,
  });

export function rememberMe() {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    update(() => (state.fields.remember = target.checked));
  const box = h("input", { type: "checkbox", checked: state.fields.remember, oninput });
  return h("label", { class: "check", title: "Only on a computer of your own" }, box, "Remember me");
}

/** @param {number | null} deadline */
export function timeLeft(deadline) {
  if (deadline === null) return null;
  const seconds = (deadline - state.now) / 1000;
  const kind = classes({ clock: true, soon: seconds <= 300, urgent: seconds <= 60 });
  return h("span", { class: kind, role: "timer" }, `${clock(seconds)} left`);
}
