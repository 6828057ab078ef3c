// Draws the linked list behind undo, as boxes and arrows.

import { h } from "./dom.js";
import { classes, counted } from "./parts.js";

/** @typedef {{kind: "push" | "pop" | "replace", oldHead: HistoryNode}} ListChange */

const NODES_DRAWN = 6;
const WHOLE_NODES_DRAWN = 3;

/**
 * What one line did to the list, if anything.
 * @type {(before: HistoryView | null | undefined, after: HistoryView | null | undefined) => ListChange | null}
 */
export function changeBetween(before, after) {
  const oldHead = before?.nodes[0];
  if (!oldHead || !after) return null;
  if (after.length === before.length + 1) return { kind: "push", oldHead };
  if (after.length === before.length - 1) return { kind: "pop", oldHead };
  const isReplaced = after.length === before.length && JSON.stringify(after.nodes[0]) !== JSON.stringify(oldHead);
  return isReplaced ? { kind: "replace", oldHead } : null;
}

/** The main field of a node, and the others in small print. @type {(node: HistoryNode) => string[]} */
function fieldsOf(node) {
  switch (node.view) {
    case "walk":
      return [`(${node.x},${node.y})`];
    case "navigate":
      return [
        node.marker ? `${node.marker.square} ${node.marker.facing}` : "no marker",
        `${node.blocked.length} blocked`,
      ];
    case "wumpus": {
      if (!node.board) return [`room ${node.room}`];
      const { wumpus, bats, pits, arrow } = node.board;
      const pieces = [
        `wumpus ${wumpus}`,
        `pits ${pits.join(" ")}`,
        `bats ${bats.join(" ")}`,
        `arrow ${arrow ?? "held"}`,
      ];
      return [`room ${node.room}`, ...pieces];
    }
    default:
      return ["state"];
  }
}

/** @param {ListChange} change */
function changeInWords({ kind, oldHead }) {
  const old = h("s", {}, `${oldHead.move}: ${fieldsOf(oldHead)[0]}`);
  return { push: ["Pushed a new head"], pop: ["Popped ", old], replace: ["Replaced ", old] }[kind];
}

/** @type {(list: HistoryView, change?: ListChange | null) => import("./dom.js").Markup} */
export function drawList({ nodes, length }, change) {
  const boxes = nodes
    .slice(0, nodes.some((node) => node.view === "wumpus" && node.board) ? WHOLE_NODES_DRAWN : NODES_DRAWN)
    .map((node, index) => {
      const [main, ...others] = fieldsOf(node);
      const kind = classes({ node: true, first: index === 0, [change?.kind ?? "still"]: index === 0 });
      const fields = h(
        "span",
        {},
        main,
        others.length > 0 &&
          h(
            "small",
            {},
            others.map((it) => h("span", {}, `${it} `)),
          ),
      );
      return h("li", { key: `${node.move} ${main}` }, h("span", { class: kind }, h("b", {}, node.move), " ", fields));
    });
  const leftOut = length - boxes.length;
  return h(
    "section",
    { class: "undo-list", "aria-label": "Undo list" },
    h("h3", {}, `Undo list: ${counted(length, "node")}`),
    h("p", { class: "change" }, change ? changeInWords(change) : []),
    h(
      "ol",
      {},
      h("li", { key: "head" }, h("code", {}, "head")),
      boxes,
      leftOut > 0 && h("li", { key: "more" }, h("span", { class: "muted" }, `${leftOut} more`)),
      h("li", { key: "null" }, h("code", {}, "null")),
    ),
  );
}
