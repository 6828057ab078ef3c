// The games, the lobby and the exercises.

import assert from "node:assert/strict";
import { PHONE, closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE, timeIn } from "./support/server.js";

closeBrowserAtEnd();

/** @param {import("./support/browser.js").Tab} tab */
const focused = ({ page }) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

scenario("a game is won by keyboard, the focus is never lost, and the last position stays", async ({ tab }) => {
  await tab.type(CAVE);
  await tab.button("Room 12").press("Enter");
  await tab.standsIn(12);
  assert.equal(await tab.page.locator(".figure :is(.mark.solid, .shade)").count(), 0);
  await tab.button("Shoot").press("Enter");
  assert.equal(await focused(tab), "Fire");
  for (const room of [13, 14, 15, 16]) await tab.button(new RegExp(`^Room ${room}\\b`)).press("Space");
  await tab.sees("through 13, then 14, then 15, and flies no further");
  await tab.button("Fire").press("Enter");
  await tab.sees("You got the Wumpus!", "#panel");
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
  await tab.click("Square 45, blocked");
  await tab.draws("Square 35, marker facing north");
  await tab.click("Block", "Square 45, blocked", "Block", /^Square 55/);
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
  const opens = timeIn(8);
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

scenario("an exercise shows its time, warns with the minutes that are left, and closes", async ({ tab, server }) => {
  const staff = await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close walk", "/extend walk 10");
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start walk");
  await tab.sees(/^(9|10):\d\d left$/, "#panel");
  await staff("/close walk");
  await tab.page.locator(".rows .closed").getByText("walk").waitFor();
  await tab.isTold("walk has closed");

  await staff("/extend walk 4");
  await tab.lacks(".notice");
  await tab.click("Resume walk");
  await tab.isTold(/closes in [34] minutes/);
  await tab.page.locator(".clock.soon").waitFor();
  await staff("/extend walk 10");
  await tab.lacks(".notice");
  await staff("/close walk", "/extend walk 1");
  await tab.click("Resume walk");
  await tab.isTold("closes in less than a minute");
  await tab.click("Lobby");
  await tab.lacks(".notice");
});

scenario("what was sensed before a hazard moved is faded, and the dropped arrow is drawn", async ({ tab }) => {
  await tab.type(CAVE, "m 12", "m 3");
  await tab.draws(/^Room 13, visited, stench$/);
  await tab.type("s 1 2");
  for (const isReloaded of [false, true]) {
    if (isReloaded) await tab.reload();
    await tab.draws("Room 13, visited, stench (out of date)");
    await tab.draws(/^Room 3, you are here, stench, rustling$/);
    await tab.draws("Room 2, arrow");
  }
  await tab.type("/lobby", CAVE, "m 12", "m 3", "m 4");
  await tab.draws("Room 3, visited, rustling (out of date)");
});

scenario("an ending reveals the cave, says why, and offers another game and the replay", async ({ tab }) => {
  await tab.type(CAVE, "m 20", "m 16");
  await tab.sees("You fell into a pit", "#ending");
  await tab.sees("The draft in room 20 meant a pit in 16 or 19", "#ending");
  await tab.draws("Room 16, you are here, pit");
  await tab.draws("Room 14, wumpus");
  await tab.click("Play again");
  await tab.sees("Session 2", "#progress");
  assert.equal(await tab.page.locator("#log .typed").last().textContent(), "wumpus\n");

  await tab.type("/lobby", CAVE, "m 12", "s 2 13 14");
  await tab.sees("Your arrow found him in room 14", "#ending");
  await tab.page.getByLabel("The arrow's path: rooms 12, 13, 14").waitFor({ state: "attached" });
  await tab.follow("Replay");
  await tab.sees("Session 3: wumpus");
});

scenario("Hint first says what it costs, and only once", async ({ tab, server }) => {
  await tab.click(/^Hunt the Wumpus/, "Hint");
  await tab.sees("counts as practice", "dialog");
  await tab.press("Escape");
  await tab.click("Hint", "Cancel");
  assert.deepEqual(server.linesOf(1), []);
  await tab.click("Hint", "Show the hint", "Hint");
  assert.deepEqual(server.linesOf(1), ["hint", "hint"]);
});

scenario("quick clicks in a free walk all count, and none outlives the walk", async ({ tab, server, proxy }) => {
  await tab.click(/^Random walk/);
  proxy.stall();
  await tab.button("(3,0)").click({ clickCount: 3 });
  await tab.button("Up").dblclick();
  await tab.button("Undo").click();
  proxy.resume();
  await tab.settled();
  await tab.draws("(3,1), robot");
  proxy.stall();
  for (let presses = 0; presses < 5; presses++) await tab.page.keyboard.press("ArrowRight");
  proxy.resume();
  await tab.sees("The robot hit the boundary");
  await tab.settled();
  assert.deepEqual(server.linesOf(1), ["right", "right", "right", "up", "up", "u", "right", "right"]);
  assert.equal(await tab.page.locator("#log .typed").count(), 9);
});

scenario("arrow keys reach every tunnel at once, and a letter starts a command", async ({ tab, server }) => {
  await tab.type(CAVE, "/lobby");
  await tab.click("Resume wumpus, session 1");
  await tab.press("ArrowUp");
  await tab.standsIn(12);
  for (let room = 1; room <= 20; room++) {
    const [wumpus, ...others] = [1, 2, 3, 4, 5].map((step) => ((room + step) % 20) + 1);
    await tab.page.keyboard.type(`r ${room} ${wumpus} ${others.join(" ")} -1\n`);
    await tab.standsIn(room);
    const keys = await tab.page.locator(".room.exit").evaluateAll((exits) => {
      const here = document.querySelector(".room.here").getCTM();
      return exits.map((exit) => {
        const [right, down] = [exit.getCTM().e - here.e, exit.getCTM().f - here.f];
        const key = exit.getAttribute("aria-keyshortcuts");
        return { ArrowUp: -down, ArrowDown: down, ArrowLeft: -right, ArrowRight: right }[key] > 0 && key;
      });
    });
    assert.equal(new Set(keys.filter(Boolean)).size, 3, `from room ${room}, each key must lead its own way`);
  }

  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Lobby", "Start wumpus");
  await tab.press(await tab.page.locator(".room.exit").first().getAttribute("aria-keyshortcuts"));
  const room = /^Move to room (\d+)/.exec(await tab.page.locator(".hint").textContent())[1];
  assert.deepEqual(server.linesOf(2), []);
  await tab.press("Enter");
  assert.deepEqual(server.linesOf(2), [`m ${room}`]);
});

scenario("Enter goes through a quiz's fields, and then submits them", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start undo");
  await tab.page.getByLabel("Room", { exact: true }).focus();
  await tab.press("7", "Enter", "2", "Enter", "3");
  assert.deepEqual(server.linesOf(1), []);
  await tab.press("Enter", "Enter");
  assert.deepEqual(server.linesOf(1), ["7 2 3"]);
});

scenario("a game that the page cannot draw is offered, played and replayed as text", async ({ tab, server }) => {
  // To this page, the walk becomes a game that it has never heard of, whose view has a `room`.
  await tab.page.addInitScript(() => {
    const parse = JSON.parse;
    const disguise = (text) =>
      text.replaceAll('"view":"walk"', '"view":"maze","room":3').replace(/("game":|,)"walk"/g, '$1"WALK"');
    JSON.parse = (text) => parse(disguise(text));
    Response.prototype.json = async function () {
      return JSON.parse(await this.text());
    };
  });
  await tab.reload();
  await tab.button(/^WALK a robot's random walk/).waitFor();
  await tab.type("walk step", "up");
  await tab.sees("Play this game by typing");
  await tab.sees("Up (0,1)", "#log");
  assert.equal(await tab.page.locator(".figure").count(), 0);
  await tab.type("down");
  await tab.follow("Replay");
  await tab.sees("There is no drawing of this");
  assert.deepEqual(server.linesOf(1), ["up", "down"]);
});

scenario(
  "on a phone, the answer to a button, the next question and the clock come into view",
  async ({ tab, server }) => {
    await tab.click("Open a race");
    await tab.hasInView("#race");
    await tab.click("Leave race", "Leave", "Top hunters");
    await tab.hasInView("dialog");
    await tab.click("Close", /^Navigate/, "Done", "Square 55", "Why");
    await tab.sees("Facing north", ".said");
    await tab.hasInView(".said");

    await tab.click("Lobby");
    await tab.logIn(server.enrolIn("Ada Quill", "Mon"));
    await tab.click("Start navigate", "Illegal");
    await tab.page.getByLabel("Your question").scrollIntoViewIfNeeded();
    await tab.hasInView(".clock");
    await tab.click("Confirm");
    await tab.sees("Question 2 of 6", "#panel");
    await tab.hasInView(".question");
  },
  { prepare: (server) => server.listSections(), device: { ...PHONE, viewport: { width: 320, height: 480 } } },
);

scenario("an ending says only what is true of the last position", async ({ tab }) => {
  await tab.type(CAVE, "r 3 2 16 17 18 19 3", "m 4", "m 5", "m 1");
  await tab.draws(/^Room 3, visited, stench$/);
  await tab.type("s 1 8");
  await tab.sees("The Wumpus ate you", "#ending");
  await tab.lacks('[aria-label="Room 3, visited, stench"]');
  await tab.type("walk step", "up", "up", "u", "u", "up", "down");
  await tab.sees("after 2 steps", "#ending");
});

scenario("a graded hunt keeps its terms in view, and a wrong answer its whole reason", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start wumpus");
  await tab.reload();
  await tab.sees("60 turns and 10 undos left. A needless risk costs 25%.", "#panel");
  await tab.type("/lobby", "/start undo", "20 9 1");
  await tab.sees("-> null", ".said");
});
