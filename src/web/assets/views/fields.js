// Form fields whose values live in the state.

import { state, update } from "../core/state.js";
import { h } from "../draw/dom.js";

/** @import { Child, Markup, Props } from "../draw/dom.js" */

/** @type {(props: Props, submit: () => void, ...children: (Child | Child[])[]) => Markup} */
export function form(props, submit, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { ...props, onsubmit }, ...children);
}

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

/** @type {(name: "code" | "command" | "name" | "question", label: string, props?: Props) => Markup} */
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
