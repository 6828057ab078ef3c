// The other players: who is on, the races, and the chat. The server's offers say what the lab allows.

import { send } from "../core/connection.js";
import { click, clicks } from "../core/input.js";
import { find, refusalInWords, urlOf, wordsOf } from "../core/link.js";
import { activity, classRace, isStaff, notify, showDialog, state, update } from "../core/state.js";
import { h, reveal } from "../draw/dom.js";
import {
  PRIMARY,
  actions,
  badge,
  button,
  counted,
  drawStandings,
  empty,
  form,
  heading,
  muted,
  personInWords,
  raceInWords,
  racerName,
  table,
} from "../draw/parts.js";
import { field, timeLeft } from "./shell.js";

/** @import { Child, Markup } from "../draw/dom.js" */

const RACERS_SHOWN = 8;
const WAITING_SHOWN = 30;

/** @param {WhoRow} row */
function playerItem(row) {
  const { player, role, game, move, may_watch } = row;
  const isMe = player === state.server?.player;
  const doing = game ? `${game}, move ${move}` : "in the lobby";
  return h(
    "li",
    { key: player },
    h(
      "span",
      { class: `avatar hue-${[...player].reduce((sum, it) => sum + it.charCodeAt(0), 0) % 4}`, "aria-hidden": true },
      [...(row.name ?? player)][0],
    ),
    h(
      "div",
      {},
      h("b", {}, row.name ?? player),
      " ",
      role === "staff" && badge("staff"),
      h("small", {}, row.name && `${player} · `, isMe ? "you" : doing),
    ),
    may_watch && button("Watch", clicks(`/watch @${player}`), { "aria-label": `Watch ${personInWords(row)}` }),
  );
}

/** The server lists connections by who was active last. Here each player has one row, which stays put. @param {Offers} offers */
function playerList({ players, total }) {
  const byHandle = new Map(
    [...players].sort((a, b) => Number(!!a.game) - Number(!!b.game)).map((it) => [it.player, it]),
  );
  const rows = [...byHandle.values()].sort((a, b) =>
    (a.name ?? a.player).localeCompare(b.name ?? b.player, [], { numeric: true }),
  );
  const others = total - players.length;
  return [
    h("ul", { id: "players", class: "people" }, rows.map(playerItem)),
    others > 0 && h("p", {}, muted(`and ${others} more`)),
  ];
}

/** @param {{for_class: boolean, section: string | null, host: string | null}} race */
const whoseRace = ({ for_class, section, host }) =>
  section ? `Section ${section}'s race` : for_class ? "The class's race" : `${host}'s race`;

/** @param {Offers["races"][number]} listed */
function raceItem(listed) {
  const { race, phase, racers, minutes, may_join } = listed;
  const details = `${counted(racers, "racer")} · ${phase === "open" ? `${minutes} min` : "under way"}`;
  const join = button("Join", clicks(`/join ${race}`), { ...PRIMARY, "aria-label": `Join race ${race}` });
  return h("li", { key: race }, h("div", {}, h("b", {}, whoseRace(listed)), h("small", {}, details)), may_join && join);
}

/** @param {Reply} reply */
function showLeaders(reply) {
  const leaders = find(reply.events, "top")?.leaders;
  if (!leaders) return notify("refused", refusalInWords(wordsOf(reply)));
  const rows = leaders.map((it) => ({ key: it.player, cells: [it.rank, racerName(it), it.clean_wins, it.wins] }));
  const ranking = table(["##", "Player", "#Wins without a risk", "#Wins"], rows, { class: "standings" });
  showDialog({
    title: "Top hunters",
    body: rows.length > 0 ? ranking : "Nobody is ranked yet. Take a name, and win a hunt.",
  });
}

/** @param {Offers} offers */
export function company(offers) {
  const { racing, private: isPrivate = false } = state.server ?? {};
  const races = offers.races.filter(({ race }) => race !== racing?.race);
  const mayRace = !racing && offers.games.includes("wumpus");
  return h(
    "div",
    { key: "company", class: "company" },
    h(
      "section",
      {},
      heading("Races", mayRace && button("Open a race", clicks("/race"))),
      races.length > 0
        ? h("ul", { id: "races", class: "people" }, races.map(raceItem))
        : h("p", {}, muted("Everyone hunts in the same cave. The fewest risks win.")),
    ),
    actions(
      button("Top hunters", () => click("/top", showLeaders)),
      button("Private", clicks(`/private ${isPrivate ? "off" : "on"}`), {
        "aria-pressed": isPrivate,
        title: "Only staff can watch you",
      }),
      h("a", { class: "button narrow", href: urlOf("guide"), target: "_blank", rel: "noopener" }, "Read the guide"),
    ),
    h("section", {}, heading("Who is on"), playerList(offers)),
  );
}

/** @param {number} race */
export function leaveButton(race) {
  const isOpen = state.server?.racing?.phase === "open";
  const ask = () =>
    showDialog({
      title: `Leave race ${race}?`,
      body: isOpen ? "You can join again until it starts." : "Your hunt ends here, and you cannot come back to it.",
      confirm: { label: "Leave", act: clicks("/leave") },
      holds: () => state.server?.racing?.race === race && isOpen === (state.server.racing.phase === "open"),
    });
  return button("Leave race", ask);
}

/** What a command for this race ends in. @param {Offers["races"][number]} listed */
const sectionOf = ({ section }) => (section ? ` section ${section}` : "");

/** @param {Offers["races"][number]} listed */
function endButton(listed) {
  const ask = () =>
    showDialog({
      title: `End race ${listed.race}?`,
      body: `${whoseRace(listed)} ends now, and whoever is still hunting is cut off.`,
      confirm: { label: "End it", act: clicks(`/race stop${sectionOf(listed)}`) },
      holds: () => classRace()?.race === listed.race,
    });
  return button("End the race", ask);
}

/** @param {Standings} race */
function racers(race) {
  if (race.phase !== "open") return drawStandings(race, RACERS_SHOWN, state.server?.player);
  const names = race.standings.slice(0, WAITING_SHOWN).map((placing) => badge("waiting", racerName(placing)));
  const others = race.standings.length - names.length;
  return h("p", { class: "racers" }, names, others > 0 && muted(`and ${others} more`));
}

/** It scrolls into view when it has news, unless a game needs the screen. @type {(title: string, details: Child[], ...content: Child[]) => Markup} */
const card = (title, details, ...content) =>
  h(
    "section",
    {
      id: "race",
      key: "race",
      class: "card",
      "aria-label": "Race",
      drawn: reveal(!activity() && !state.ended && title),
    },
    heading(title, ...details),
    content,
  );

/** The race that the player is in, or that staff run, or else the last one's result. */
export function raceCard() {
  const { raceResult: result } = state;
  const racing = state.server?.racing;
  const ofClass = isStaff() ? classRace() : undefined;
  const id = racing?.race ?? ofClass?.race;
  // A result can arrive after the news of another race, and must not cover that one's buttons.
  if (!id || id === result?.race) {
    const close = button("Close", () => update(() => (state.raceResult = null)));
    return result && card(`Race ${result.race} is over`, [muted(raceInWords(result)), close], racers(result));
  }
  const race = state.race?.race === id ? state.race : null;
  const runsIt = ofClass?.race === id && ofClass;
  const isOpen = (racing ?? ofClass)?.phase === "open";
  const mayStart = isOpen && (racing?.is_host || runsIt);
  // A hunter has the clock and Leave beside the cave, and one who has finished has nothing to leave.
  const isHunting = activity()?.race === id;
  return card(
    runsIt && runsIt.section ? `Race ${id}, section ${runsIt.section}` : `Race ${id}`,
    [race && muted(raceInWords(race)), !isOpen && !isHunting && timeLeft(state.deadlines.race)],
    race && racers(race),
    actions(
      mayStart && button("Start the race", clicks(`/go${runsIt ? sectionOf(runsIt) : ""}`), PRIMARY),
      isOpen && !mayStart && muted("It has not started yet."),
      isOpen && racing && leaveButton(id),
      runsIt && endButton(runsIt),
    ),
  );
}

/** Messages count as read once they have been on the screen. @param {HTMLElement} log */
function markRead(log) {
  const isInSight = !document.hidden && log.getBoundingClientRect().bottom <= innerHeight;
  if (isInSight && state.chat.unread > 0) update(() => (state.chat.unread = 0));
}

export function chatPane() {
  const items = state.chat.messages.map(({ id, from, text, kind }) =>
    h(
      "p",
      { key: id, class: `message ${kind}` },
      from && h("b", {}, from, kind === "private" && " to you", ": "),
      text,
    ),
  );
  // A message is for no prompt, so it needs no stamp and need not wait its turn.
  const say = () => {
    const text = state.fields.chat;
    const answered = (/** @type {Reply} */ reply) => {
      if (reply.ok) return;
      notify("refused", refusalInWords(wordsOf(reply)));
      if (reply.code !== "holds_secret") state.fields.chat ||= text;
    };
    if (text.trim() && send({ line: `/say ${text}`, by: "click", answered })) update(() => (state.fields.chat = ""));
  };
  const entry = field("chat", "Message to everyone", { maxlength: 400, spellcheck: "true", enterkeyhint: "send" });
  return [
    h(
      "div",
      { id: "chat", key: "chat", role: "log", "aria-label": "Chat", tabindex: 0, drawn: markRead },
      items.length > 0 ? h("div", {}, items) : empty("Nobody has said anything yet."),
    ),
    state.offers?.chat
      ? form({ key: "say" }, say, entry, h("button", PRIMARY, "Say"))
      : h("footer", {}, muted("Chat is off for you just now.")),
  ];
}
