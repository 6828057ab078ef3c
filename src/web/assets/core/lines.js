// What the page needs to know of lines and messages.

/**
 * A line on its way. The page's own lines are not shown. A form that shows the reply itself has `answered`.
 * @typedef {{line: string, by: "typing" | "click" | "page", stamp?: string, answered?: (reply: Reply) => void}} Sent
 */
/** @typedef {Reply | News} Message */

const LOGIN = /^[\s,/]*(?:at \S+ [\s,/]*)?login[\s,]*(\S.*?)(?:[\s,]+after[\s,]*\d+)?[\s,]*$/i;
const CODE = /\b[0-9a-z]{4}-[0-9a-z]{4}-[0-9a-z]{4}\b/gi;
const HIDDEN_CODE = "••••-••••-••••";

/** The code of a login command, as an HTTP header can hold it. @param {string} line */
export const codeIn = (line) => LOGIN.exec(line)?.[1]?.replace(/[^0-9a-z]/gi, "");

/** A line as it may be shown or kept. @param {string} line */
export const withoutCode = (line) => (LOGIN.test(line) ? `/login ${HIDDEN_CODE}` : line.replace(CODE, HIDDEN_CODE));

/** @param {string} line */
export const isLogout = (line) => /^[\s,]*\/[\s,]*logout[\s,]*$/i.test(line);

/**
 * All that happened to this player. A watched player's events stay inside theirs.
 * @type {(message: Message) => AnyEvent[]}
 */
export const eventsIn = (message) =>
  (message.type === "reply" ? message.events : [message]).flatMap((event) =>
    event.type === "race_started" || event.type === "session_stopped" ? [event, ...event.events] : [event],
  );

/**
 * @template {AnyEvent["type"]} Type
 * @param {AnyEvent[]} events
 * @param {Type} type
 */
export const find = (events, type) =>
  /** @type {Extract<AnyEvent, {type: Type}> | undefined} */ (events.find((event) => event.type === type));

/** A message's text, without the prompt that ends it. @param {Message} message */
export const wordsOf = ({ text, state: { prompt } }) =>
  prompt && text.endsWith(prompt) ? text.slice(0, -prompt.length) : text;

/**
 * The server's words, for someone who clicks: without the sentences that say what to type.
 * @param {string} text
 */
export function withoutCommands(text) {
  const isKept = (/** @type {string} */ sentence) => !/(^|[\s'`])\/[a-z]|\btype\b|`wumpd /i.test(sentence);
  const lines = text.split("\n").map((line) => (line.match(/.*?[.?!](?=\s|$)|.+/g) ?? []).filter(isKept).join(""));
  return lines.filter((line) => line.trim()).join("\n");
}

/** @param {string} text */
export const refusalInWords = (text) => withoutCommands(text).trim() || "That cannot be done just now.";
