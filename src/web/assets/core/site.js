// Where the server is, and how to read from it.

/** A proxy may put the site under any path, so every address is relative to this script's. */
export const ROOT = new URL("..", import.meta.url);

const TIMEOUT_MS = 12_000;

/** @param {string} path */
export const urlOf = (path) => new URL(path, ROOT).href;

/** A request that failed. `code` is the server's, or empty if it did not answer. */
export class ReadError extends Error {
  /** @param {{code?: string, text?: string}} refusal */
  constructor({ code = "", text = "The server is not answering." }) {
    super(text);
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
  let refusal;
  try {
    // The browser's cache would keep names and scores after a logout.
    const response = await fetch(urlOf(path), { headers, cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return await body(response);
    refusal = await response.json();
  } catch {
    refusal = {};
  }
  throw new ReadError(refusal);
}
