// The text of the game, and the field in which commands are typed.

import { type } from "../core/input.js";
import { withoutCode } from "../core/lines.js";
import { notify, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY } from "../draw/parts.js";
import { field, form } from "./fields.js";

const LONGEST_LINE = 1024;
const MOST_LINES_PASTED = 2000;
const PENDING_SHOWN = 5;

function submit() {
  if (!type(state.fields.command)) return;
  update(() => (state.fields.command = ""));
  // The log is laid out from its end, so this is the newest text.
  document.getElementById("log")?.scrollTo(0, 0);
}

/** @param {KeyboardEvent} event */
function recall(event) {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  update(() => {
    const { lines, back } = state.recall;
    state.recall.back = Math.max(0, Math.min(lines.length, back + step));
    state.fields.command = lines[lines.length - state.recall.back] ?? "";
  });
}

/** A field would join a pasted script's lines into one. @param {ClipboardEvent} event */
function paste(event) {
  const lines = (event.clipboardData?.getData("text") ?? "").trimEnd().split(/\r\n|\r|\n/);
  if (lines.length < 2) return;
  event.preventDefault();
  if (lines.length > MOST_LINES_PASTED)
    return notify("refused", `Nothing was sent: paste at most ${MOST_LINES_PASTED} lines at a time.`);
  // One character too many is enough for the server to refuse a line.
  lines.every((line) => type(line.slice(0, LONGEST_LINE + 1)));
}

export function terminal() {
  const pieces = state.pieces.map(({ id, kind, text }) => h("span", { key: id, class: kind }, text));
  const pending = state.pending.slice(0, PENDING_SHOWN).map(({ line }) => withoutCode(line));
  const text = h(
    "div",
    {},
    pieces,
    h("span", { key: "prompt" }, state.server?.prompt),
    h("span", { key: "pending", class: "muted", "aria-hidden": true }, pending.join("\n")),
  );
  const command = field("command", "Command", {
    id: "command",
    placeholder: "Type a command, or /help",
    maxlength: LONGEST_LINE,
    autocapitalize: "none",
    enterkeyhint: "send",
    "data-home": true,
    onkeydown: recall,
    onpaste: paste,
  });
  return h(
    "div",
    { class: "card terminal" },
    h("div", { id: "log", class: "text", role: "log", "aria-label": "Game text", tabindex: 0 }, text),
    form({}, submit, command, h("button", PRIMARY, "Send")),
  );
}
