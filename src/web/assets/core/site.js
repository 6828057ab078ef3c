// Where the server is, and how to read from it.

import { refusalInWords } from "./lines.js";

/** A proxy may put the site under any path, so every address is relative to this script's. */
export const ROOT = new URL("..", import.meta.url);

const TIMEOUT_MS = 12_000;

/** @param {string} path */
export const urlOf = (path) => new URL(path, ROOT).href;

/** A path with those terms of a query that are not blank. @type {(path: string, terms: Record<string, string | undefined>) => string} */
export function withQuery(path, terms) {
  const query = new URLSearchParams(
    Object.entries(terms).flatMap(([name, value]) => (value?.trim() ? [[name, value]] : [])),
  );
  return String(query) ? `${path}?${query}` : path;
}

/** A request that failed. `code` is the server's, or empty if it did not answer. */
export class ReadError extends Error {
  /** @param {{code?: string, text?: string}} refusal */
  constructor({ code = "", text = "The server is not answering." }) {
    super(refusalInWords(text));
    this.code = code;
  }
}

/**
 * Reading never goes through the WebSocket, where it could be taken for a move.
 * @template T
 * @param {string} path
 * @param {string | null} code
 * @param {(response: Response) => Promise<T>} body
 */
export async function read(path, code, body = (response) => response.json()) {
  const headers = code ? { Authorization: `Bearer ${code}` } : undefined;
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), TIMEOUT_MS);
  let refusal;
  try {
    // The browser's cache would keep names and scores after a logout.
    const response = await fetch(urlOf(path), { headers, cache: "no-store", signal: request.signal });
    if (response.ok) return await body(response);
    refusal = await response.json();
  } catch {
    refusal = {};
  } finally {
    clearTimeout(timer);
  }
  throw new ReadError(refusal);
}
