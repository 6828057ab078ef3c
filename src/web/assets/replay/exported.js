// Starts the viewer in an exported file, which holds its session. See src/web/export.rs.

import { render } from "../draw/dom.js";
import { badge, localTime } from "../draw/parts.js";
import { drawViewer } from "./screen.js";
import { Viewer } from "./viewer.js";

/** @import { Frame } from "./viewer.js" */

/**
 * Each distinct value is in `values` once, and arrays and objects hold indices into it.
 * @type {{title: string, started: string, outcome: string, frames: number[], values: unknown[]}}
 */
const exported = JSON.parse(document.getElementById("session")?.textContent ?? "");

/** @type {(index: number) => unknown} */
function unpacked(index) {
  const value = exported.values[index];
  if (Array.isArray(value)) return value.map(unpacked);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, unpacked(field)]));
}

const allFrames = /** @type {Frame[]} */ (exported.frames.map(unpacked));
const fileViewer = new Viewer(
  {
    frame: async (line) => /** @type {Frame} */ (allFrames[line]),
    transcript: async (from) => allFrames.slice(from, from + 50),
  },
  allFrames.length - 1,
  () => {
    const details = [badge(exported.outcome), ` ${localTime(exported.started)}`];
    render(document.querySelector("main") ?? document.body, drawViewer(fileViewer, exported.title, details));
  },
);
document.title = exported.title;
fileViewer.seek(0, 0);
