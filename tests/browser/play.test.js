// The games, the lobby and the exercises.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

/** @param {import("./support/browser.js").Tab} tab */
const focused = ({ page }) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

scenario("a game is won by keyboard, the focus is never lost, and the last position stays", async ({ tab }) => {
  await tab.type(CAVE);
  await tab.button("Room 12").press("Enter");
  await tab.standsIn(12);
  assert.equal(await tab.page.locator("#panel :is(.mark.solid, .shade)").count(), 0);
  await tab.button("Shoot").press("Enter");
  assert.equal(await focused(tab), "Fire");
  for (const room of [13, 14, 15, 16]) await tab.button(new RegExp(`^Room ${room}\\b`)).press("Space");
  await tab.sees("through 13, then 14, then 15, and flies no further");
  await tab.button("Fire").press("Enter");
  await tab.sees("won", "#panel");
  await tab.standsIn(12);
  assert.equal(await focused(tab), "Command");
  await tab.click("Back to the lobby");
  await tab.type(CAVE, "m 20", "m 16");
  await tab.standsIn(16);
});

scenario("Shoot is off without an arrow", async ({ tab }) => {
  await tab.type(CAVE, "r 1 14 4 12 6 10 20");
  assert.ok(await tab.button("Shoot").isDisabled());
});

scenario("the undo list shows a push, a pop and a new head", async ({ tab }) => {
  await tab.type(CAVE, "m 12", "m 3");
  await tab.sees("Pushed a new head");
  assert.equal(await tab.undoList(), "head -> 3 room 3 -> 2 room 12 -> 1 room 13 -> null");
  await tab.click("Undo");
  await tab.sees("Popped 3: room 3");
  await tab.type("r 1 2 4 12 6 10 -1");
  await tab.sees("Replaced 2: room 12");
  assert.equal(await tab.undoList(), "head -> 2 room 1 -> 1 room 13 -> null");
  await tab.type("r 1 14 4 12 6 10 -1");
  await tab.sees("Replaced 2: room 1");
  await tab.type("/lobby", "walk step", "up", "up", "left", "left", "down", "down");
  assert.match(await tab.undoList(), /^head -> 7 \(-2,0\) -> .* -> 1 more -> null$/);
});

scenario("squares are blocked and freed by tapping, and the verdict is on the grid", async ({ tab }) => {
  await tab.click(/^Navigate/, "Square 45", "Square 46", "Square 46, blocked", "Done");
  await tab.button("Square 54").press("ArrowRight");
  await tab.page.keyboard.press("Enter");
  await tab.page.getByLabel("The move is not legal").waitFor({ state: "attached" });
  await tab.click("Square 45, blocked", /^Square 55/);
  await tab.page.getByLabel("The move is legal").waitFor({ state: "attached" });
  await tab.draws("Square 45, marker facing north");
  await tab.click("Block", "Square 9");
  await tab.draws("Square 9, blocked");
});

scenario("the robot follows clicks, recalled lines and a plain walk", async ({ tab }) => {
  await tab.click(/^Random walk/, "(3,0)");
  await tab.type("up");
  await tab.page.keyboard.press("ArrowUp");
  await tab.page.keyboard.press("Enter");
  await tab.draws("(1,2), robot");
  await tab.type("/lobby", "walk seed=1 dice=c");
  await tab.sees("Session 2 ended", "#panel");
  await tab.draws(/robot/);
});

scenario("the lobby has the total, and changes when an exercise opens", async ({ tab, server }) => {
  await server.kill();
  const opens = new Date(Date.now() + 8000).toISOString().slice(0, 19).replace("T", " ");
  server.editLab((text) =>
    text
      .replace('name = "walk"', `name = "walk"\nopens = "${opens}"`)
      .replace('name = "undo"', 'name = "undo"\ncloses = "2020-01-01 10:00"'),
  );
  await server.start();
  await tab.reload();
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.sees("Total: 0 / 10");
  await tab.button("Start walk").waitFor();
  assert.equal(await tab.page.locator(".rows .closed b").textContent(), "undo");
  assert.equal(await tab.button("Start undo").count(), 0);
});

scenario("an exercise shows its time, warns, and closes", async ({ tab, server }) => {
  const staff = await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close walk", "/extend walk 10");
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start walk");
  await tab.sees(/^(9|10):\d\d left$/, "#panel");
  const closes = new Date(Date.now() + 240_000).toISOString().slice(0, 19).replace("T", " ");
  server.editLab((text) => text.replace('name = "walk"', `name = "walk"\ncloses = "${closes}"`));
  await tab.isTold(/minutes/);
  await tab.page.locator(".clock.soon").waitFor();
  await staff("/close walk");
  await tab.page.locator(".rows .closed").getByText("walk").waitFor();
  await tab.isTold(/closed/);
});
