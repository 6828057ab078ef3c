// Starts the viewer in an exported file, which holds its session. See src/web/export.rs.

import { render } from "./dom.js";
import { badge, localTime } from "./parts.js";
import { drawViewer } from "./screen.js";
import { Viewer } from "./viewer.js";

/** @import { Frame } from "./viewer.js" */

/**
 * Each distinct value is in `values` once, and arrays and objects hold indices into it.
 * @type {{summary: SessionSummary, frames: number[], values: unknown[]}}
 */
const exported = JSON.parse(document.getElementById("session")?.textContent ?? "");

/** @type {(index: number) => unknown} */
function unpacked(index) {
  const value = exported.values[index];
  if (Array.isArray(value)) return value.map(unpacked);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, unpacked(field)]));
}

const { session, game, player, outcome, started } = exported.summary;
const title = `Session ${session}: ${game}, by ${player}`;
const allFrames = /** @type {Frame[]} */ (exported.frames.map(unpacked));
const fileViewer = new Viewer(
  {
    frame: async (line) => /** @type {Frame} */ (allFrames[line]),
    transcript: async (from) => allFrames.slice(from, from + 50),
  },
  allFrames.length - 1,
  () => {
    const details = [badge(outcome ?? "unfinished"), ` ${localTime(started)}`];
    render(document.querySelector("main") ?? document.body, drawViewer(fileViewer, title, details));
  },
);
document.title = title;
fileViewer.seek(0, 0);
