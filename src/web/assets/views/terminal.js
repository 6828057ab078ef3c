// What stands beside the game: its text, with the field in which commands are typed, or the chat.

import { type } from "../core/input.js";
import { unwrapped, withoutCode } from "../core/link.js";
import { notify, state, update } from "../core/state.js";
import { h, reveal } from "../draw/dom.js";
import { PRIMARY, classes, form, isInColumns } from "../draw/parts.js";
import { chatPane } from "./company.js";
import { field } from "./shell.js";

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

/** A piece never changes, and there are hundreds. @type {WeakMap<object, import("../draw/dom.js").Markup>} */
const drawnPieces = new WeakMap();

/** @param {typeof state.pieces[number]} piece */
function drawPiece(piece) {
  const known = drawnPieces.get(piece);
  if (known) return known;
  const { id, kind, text } = piece;
  const columns = isInColumns(text);
  const markup = h("span", { key: id, class: classes({ [kind]: kind, columns }) }, columns ? text : unwrapped(text));
  drawnPieces.set(piece, markup);
  return markup;
}

function transcriptPane() {
  const pending = state.pending.slice(0, PENDING_SHOWN).map(({ line }) => withoutCode(line));
  const text = h(
    "div",
    {},
    state.pieces.map(drawPiece),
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
  return [
    h("div", { id: "log", key: "log", class: "text", role: "log", "aria-label": "Game text", tabindex: 0 }, text),
    form({ key: "command" }, submit, command, h("button", PRIMARY, "Send")),
  ];
}

export function terminal() {
  const { chat, offers } = state;
  const hasChat = offers?.chat || chat.messages.length > 0;
  const pane = hasChat ? state.sidePane : "transcript";
  /** @type {(name: typeof pane, ...label: import("../draw/dom.js").Child[]) => import("../draw/dom.js").Markup} */
  const tab = (name, ...label) =>
    h(
      "button",
      { type: "button", "aria-pressed": name === pane, onclick: () => update(() => (state.sidePane = name)) },
      label,
    );
  return h(
    "div",
    { key: "terminal", class: "card terminal", drawn: reveal(chat.calls > 0 && chat.calls) },
    h(
      "div",
      { class: "tabs" },
      tab("transcript", "Transcript"),
      hasChat && tab("chat", "Chat", chat.unread > 0 && h("span", { class: "unread" }, ` ${chat.unread} new`)),
    ),
    pane === "chat" ? chatPane() : transcriptPane(),
  );
}
