// What outlives a reload: the browser's login, which all tabs share, and this tab's place.
//
// Only a cookie is both shared by tabs and dropped with the browser's session. But a cookie is also
// sent to every other port of the host. So the code is kept in `localStorage`, masked by a random
// pad, and only the pad is a cookie. Neither tells anything alone. "Remember me" does without it.

import { ROOT } from "./link.js";

/**
 * `id` is new at each login, so a tab can tell that it has missed a logout.
 * @typedef {{id: string, code: string}} Login
 */
/**
 * What this tab needs to come back, and to tell what it has lost.
 * @typedef {object} Place
 * @property {string} [login] The id of the login that it belongs to. A guest has none.
 * @property {string} [guestKey]
 * @property {string} [player]
 * @property {number[]} [connections] Ours, which the server may not know to be dead.
 * @property {number} [session]
 * @property {number} [race]
 * @property {boolean} [isPrivate]
 * @property {boolean} [isWatching]
 * @property {string[]} [unanswered]
 */

const LOGIN_KEY = `wumpd.login ${ROOT.pathname}`;
const PLACE_KEY = `wumpd.place ${ROOT.pathname}`;
/** Where version 0.1 kept every code, unasked. */
const OLD_CODE_KEY = "wumpd.code";
const PAD_COOKIE = `wumpd-pad-${ROOT.port}${ROOT.pathname.replace(/\W/g, "-")}`;

/** Stands in for storage that the browser forbids. @type {Map<string, string | null>} */
const inMemory = new Map();

/** @type {(store: "localStorage" | "sessionStorage", key: string) => string | null} */
function load(store, key) {
  try {
    return inMemory.has(key) ? (inMemory.get(key) ?? null) : window[store].getItem(key);
  } catch {
    return null;
  }
}

/** @type {(store: "localStorage" | "sessionStorage", key: string, value: object | null) => void} */
function save(store, key, value) {
  const text = value && JSON.stringify(value);
  try {
    if (text) window[store].setItem(key, text);
    else window[store].removeItem(key);
    inMemory.delete(key);
  } catch {
    inMemory.set(key, text);
  }
}

/** @param {number} bytes */
const randomHex = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

const sparePad = `${randomHex(4)}.${randomHex(16)}`;

/** It is made as the page loads, so every tab has it before any login is masked with it. */
function pad() {
  const cookie = document.cookie.split("; ").find((it) => it.startsWith(`${PAD_COOKIE}=`));
  if (!cookie) document.cookie = `${PAD_COOKIE}=${sparePad}; Path=${ROOT.pathname}; SameSite=Strict`;
  const [name = "", hex = ""] = (cookie?.slice(PAD_COOKIE.length + 1) ?? sparePad).split(".");
  return { name, hex };
}

/** Masking twice gives the bytes back. @type {(bytes: number[], hex: string) => number[]} */
const masked = (bytes, hex) => bytes.map((byte, index) => byte ^ parseInt(hex.slice(2 * index, 2 * index + 2), 16));

/** @returns {Login | null} */
export function loadLogin() {
  const stored = JSON.parse(load("localStorage", LOGIN_KEY) ?? "null");
  if (!stored || stored.code) return stored;
  const { name, hex } = pad();
  return stored.pad === name ? { id: stored.id, code: String.fromCharCode(...masked(stored.bytes, hex)) } : null;
}

/** @type {(code: string, isRemembered: boolean) => Login} */
export function saveLogin(code, isRemembered) {
  const login = { id: randomHex(8), code };
  const { name, hex } = pad();
  const bytes = masked(
    [...code].map((letter) => letter.charCodeAt(0)),
    hex,
  );
  save("localStorage", LOGIN_KEY, isRemembered ? login : { id: login.id, pad: name, bytes });
  return login;
}

export function forgetLogin() {
  save("localStorage", LOGIN_KEY, null);
}

/** @returns {Place} */
export const loadPlace = () => JSON.parse(load("sessionStorage", PLACE_KEY) ?? "{}");

/** @param {Place | null} place */
export const savePlace = (place) => save("sessionStorage", PLACE_KEY, place);

export function prepareStorage() {
  pad();
  const oldCode = load("localStorage", OLD_CODE_KEY);
  save("localStorage", OLD_CODE_KEY, null);
  if (oldCode && !loadLogin()) saveLogin(oldCode.replace(/[^0-9a-z]/gi, ""), false);
}
