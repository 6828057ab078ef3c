// What every view shares: fields whose values live in the state, the header, the notices and the dialog.

import { connect, logOut } from "../core/connection.js";
import { click } from "../core/input.js";
import { urlOf, wordsOf } from "../core/link.js";
import { addressOf, go } from "../core/navigation.js";
import { activity, classRace, dismiss, isStaff, notify, showDialog, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, actions, button, classes, clock, counted, form, personInWords } from "../draw/parts.js";
import { raisedHands } from "./board.js";

/** @import { Notice } from "../core/state.js" */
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

const WARNING_MINUTES = 5;

/** The projector has no login, so it is told the section that the server has chosen for this person. */
export function projectorLink(props = {}) {
  const href = addressOf("projector", { section: state.board?.section ?? "" });
  return h("a", { href, target: "_blank", rel: "noopener", ...props }, "Projector");
}

function pages() {
  const programs = isStaff() ? "board" : "";
  const { view } = state.route;
  const current = {
    play: "",
    sessions: "replay",
    replay: "replay",
    board: "board",
    timetable: "board",
    handin: programs,
    submission: programs,
  }[view];
  /** @type {(label: string, path: string) => Markup} */
  const link = (label, path) => h("a", { href: addressOf(path), "aria-current": path === current && "page" }, label);
  return h(
    "nav",
    { "aria-label": "Pages" },
    link("Play", ""),
    link("Replays", "replay"),
    isStaff() && link("Board", "board"),
    projectorLink({ class: "wide" }),
    h("a", { href: urlOf("guide"), target: "_blank", rel: "noopener", class: "wide" }, "Guide"),
  );
}

/** The chat itself may be in another view, or far down a phone's screen. */
function unreadSign() {
  const { chat } = state;
  const show = () => {
    go("");
    // The new view scrolls to its top first.
    queueMicrotask(() =>
      update(() => Object.assign(state, { sidePane: "chat", chat: { ...state.chat, calls: state.chat.calls + 1 } })),
    );
  };
  const props = { key: "unread", class: "unread", "aria-label": `Read ${counted(chat.unread, "new message")}` };
  return chat.unread > 0 && button(String(Math.min(chat.unread, 99)), show, props);
}

/** Opens the login form, which a narrow screen keeps folded away. */
function startLoggingIn() {
  update(() => (state.isLoggingIn = true));
  queueMicrotask(() => document.getElementById("code")?.focus());
}

export const logInButton = () => button("Enter your code", startLoggingIn, PRIMARY);

function account() {
  const { server, login, isLoggingIn } = state;
  const isBehind = Boolean(login) && server?.role === "guest";
  const detail = isStaff() ? "staff" : server?.name && server.player;
  const who = server && !isBehind && [h("b", {}, server.name ?? server.player), " ", h("small", {}, detail)];
  const player = h("span", { id: "player", key: "player" }, who || []);
  if (login) return [player, button("Log out", () => logOut())];
  const props = { id: "code", required: true, maxlength: 40, autocapitalize: "characters" };
  const code = field("code", "Login code", { ...props, "aria-describedby": state.staffWarning ? "unsafe" : undefined });
  // A refusal is shown whole, as it may say how else to connect.
  const logIn = () => click(`/login ${state.fields.code}`, (reply) => reply.ok || notify("refused", wordsOf(reply)));
  const fold = () => update(() => (state.isLoggingIn = false));
  return [
    player,
    button(isLoggingIn ? "Close" : "Log in", isLoggingIn ? fold : startLoggingIn, { key: "fold", class: "narrow" }),
    form(
      { id: "login", class: classes({ wide: !isLoggingIn }) },
      logIn,
      code,
      rememberMe(),
      h("button", PRIMARY, "Log in"),
      state.staffWarning && h("p", { id: "unsafe" }, state.staffWarning),
    ),
  ];
}

export function header() {
  const logo = h("img", { src: urlOf("icon.svg"), alt: "", width: 26, height: 26 });
  const isWaiting = state.link === "online" && state.pending.length > 0;
  const link = h("div", { id: "link", "data-link": isWaiting ? "waiting" : state.link });
  return h("header", {}, h("h1", {}, logo, "wumpd"), pages(), link, unreadSign(), account());
}

/** @returns {Notice | false} */
function timeNotice() {
  const playing = activity();
  const minutes = Math.max(1, Math.ceil(((state.deadlines.exercise ?? Infinity) - state.now) / 60_000));
  if (!playing || minutes > WARNING_MINUTES) return false;
  // Someone who has dismissed it is warned once more, in the last minute.
  const [key, time] = minutes > 1 ? ["soon", `${minutes} minutes`] : ["now", "less than a minute"];
  return { key: `closes ${key} ${playing.session}`, text: `The exercise ${playing.exercise} closes in ${time}.` };
}

/** @returns {Notice | false} */
function invitation() {
  const race = classRace();
  if (!race?.may_join || isStaff() || state.server?.racing) return false;
  const action = { label: "Join", act: () => click(`/join ${race.race}`) && go("") };
  return { key: `invitation ${race.race}`, text: `The class is invited to race ${race.race}.`, action };
}

/** @returns {Notice | false} */
function handsNotice() {
  const hands = raisedHands();
  const [first] = hands;
  if (
    !first ||
    state.route.view === "board" ||
    (hands.length === 1 && first.player === state.watched?.player && state.server?.mode === "watching")
  )
    return false;
  const who =
    hands.length > 1
      ? `and ${counted(hands.length - 1, "other")} have their hands up.`
      : `has a hand up. ${first.hand}`;
  return {
    key: `hands ${hands.map(({ player, hand }) => `${player} ${hand}`)}`,
    text: `${personInWords(first)} ${who}`,
    action: { label: "Board", act: () => go("board") },
  };
}

/** The Board and the Timetable list every warning. This one cannot wait for a visit. @returns {Notice | false} */
function diskNotice() {
  const text = state.board?.warnings.find((warning) => /^the server.*disk/i.test(warning));
  return !!text && state.route.view !== "board" && { key: "disk", text: `Warning: ${text}` };
}

/** @type {(notice: Notice, close: (() => void) | null, label?: string) => Markup} */
const card = ({ key, text, action }, close, label) =>
  h(
    "div",
    { key, class: "notice" },
    h("p", {}, text),
    action && button(action.label, action.act, PRIMARY),
    close && (label ? button(label, close) : button("×", close, { class: "close", "aria-label": "Dismiss" })),
  );

function linkCard() {
  const action = { label: "Connect again", act: connect };
  if (state.link === "closed") return card({ key: "closed", text: "Not connected", action }, null);
  return state.link === "lost" && card({ key: "lost", text: "Reconnecting…" }, null);
}

/** @param {typeof state.codes[number]} shown */
function codeCard(shown) {
  const { code, owner, view } = shown;
  const text = owner
    ? `The new code of ${owner} is ${code}. It is shown only once.`
    : `Write down your code, which is shown only once: ${code}`;
  const close = () => update(() => (state.codes = state.codes.filter((other) => other !== shown)));
  // Staff's other views may be in front of the class.
  return (!owner || view === state.route.view) && card({ key: code, text }, close, "Noted");
}

/** They have room of their own, and cover nothing. Those that can be are drawn afresh from the state. */
export function notices() {
  const standing = [timeNotice(), invitation(), handsNotice(), diskNotice()].flatMap((notice) => notice || []);
  // A dismissal is forgotten with its notice, so the same thing is told again if it happens again.
  state.dismissed = state.dismissed.filter((key) => standing.some((notice) => notice.key === key));
  const shown = standing.filter(({ key }) => !state.dismissed.includes(key));
  const standingCard = (/** @type {Notice} */ notice) =>
    card(notice, () => update(() => state.dismissed.push(notice.key)));
  return h(
    "aside",
    { id: "notices", key: "notices", "aria-label": "Notices", "aria-live": "polite" },
    // A phone has room for few, so what cannot wait comes before the news.
    linkCard(),
    state.codes.map(codeCard),
    shown.filter(({ key }) => key.startsWith("closes")).map(standingCard),
    [...state.notices].reverse().map((notice) => card(notice, () => dismiss(notice.key))),
    shown.filter(({ key }) => !key.startsWith("closes")).map(standingCard),
  );
}

export function dialog() {
  if (!state.dialog) return null;
  const { title, body, confirm } = state.dialog;
  const close = () => {
    // Closing it gives the focus back to the button that opened it.
    document.querySelector("dialog")?.close();
    showDialog(null);
  };
  const agree = () => {
    close();
    confirm?.act();
  };
  const drawn = (/** @type {HTMLElement} */ element) =>
    element instanceof HTMLDialogElement && !element.open && element.showModal();
  return h(
    "dialog",
    { key: "dialog", "aria-label": title, drawn, oncancel: close },
    h("h2", {}, title),
    h("div", { class: "body", tabindex: !confirm && 0 }, body),
    actions(button(confirm ? "Cancel" : "Close", close), confirm && button(confirm.label, agree, PRIMARY)),
  );
}
