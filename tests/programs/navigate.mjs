// Navigate, as a student might write it. `readline/promises` drops lines that come together.
import { createInterface } from "node:readline/promises";

const terminal = createInterface({ input: process.stdin, output: process.stdout });

/**
 * @param {string} question
 * @returns {Promise<number[]>}
 */
async function ask(question) {
  return (await terminal.question(question)).trim().split(/\s+/).map(Number);
}

/** @type {number[]} */
const blocked = [];
while (!blocked.includes(0)) blocked.push(...(await ask("Blocked squares, and then 0: ")));
for (;;) {
  const [square, facing, turn] = await ask("Square, orientation and direction, or 0: ");
  if (square === 0) break;
  const heading = (facing + turn) % 4;
  const next = square + [-10, -1, 10, 1][heading];
  const wraps = (heading === 1 && square % 10 === 1) || (heading === 3 && square % 10 === 0);
  const isLegal = next >= 1 && next <= 100 && !wraps && !blocked.includes(next);
  console.log(isLegal ? "That move is legal." : "That move is not legal.");
}
terminal.close();
