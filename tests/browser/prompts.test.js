// No line reaches a prompt that it was not meant for, and none is dropped without a word.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

/** Two clicks on one spot, as far apart as a person's, so that a quick reply comes between them. */
async function slowDoubleClick(
  /** @type {import("./support/browser.js").Tab} */ tab,
  /** @type {string | RegExp} */ name,
) {
  await tab.button(name).hover();
  for (const clickCount of [1, 2]) {
    await tab.page.mouse.down({ clickCount });
    await tab.page.mouse.up({ clickCount });
    await tab.settled();
  }
}

scenario(
  "scrubbing a replay and pressing Back on a slow link sends the quiz nothing",
  async ({ tab, server, proxy }) => {
    const code = server.enrol("Ada Quill");
    await server.telnet(`/login ${code}`, CAVE, ...Array(120).fill("p"), "x");
    await tab.logIn(code);
    await tab.click("Start navigate");
    await tab.follow("Replays");
    await tab.follow("Session 1");
    await tab.sees("Line 0 of 121");
    proxy.delayMs = 150;
    for (const line of ["30", "78", "0", "78"]) await tab.page.getByRole("slider").fill(line);
    await tab.page.goBack();
    await tab.follow("Play");
    await tab.type("/lab");
    await tab.sees("Question 1 of 6", "#panel");
    assert.deepEqual(server.linesOf(2), []);
  },
);

scenario(
  "a graded answer is marked, can be changed, and goes once when it is confirmed",
  async ({ tab, server, proxy }) => {
    await tab.logIn(server.enrol("Ada Quill"));
    await tab.click("Start navigate");
    await tab.button(/^Square 17\b/).dblclick();
    await tab.draws(/^Square 17\b.*chosen/);
    await tab.click("Illegal", /^Square 18\b/);
    assert.deepEqual(server.linesOf(1), []);
    await slowDoubleClick(tab, "Confirm");
    await tab.sees("Question 2 of 6", "#panel");

    await tab.click("Illegal");
    proxy.stall();
    await tab.button("Confirm").click();
    await tab.page.locator('#link[data-link="waiting"]').waitFor();
    await tab.button("Confirm").click();
    await tab.isTold("that click did nothing");
    proxy.resume();
    await tab.sees("Question 3 of 6", "#panel");
    assert.deepEqual(server.linesOf(1), ["18", "illegal"]);
  },
);

scenario("the walk quiz, the undo quiz and the hunt are confirmed too", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start walk", "(1,2)", "Origin", "(-2,1)", "Walking", "Confirm", "Lobby", "Start undo");
  for (const [label, value] of Object.entries({ Room: "7", Move: "2", Length: "3" }))
    await tab.page.getByLabel(label, { exact: true }).fill(value);
  await tab.click("Confirm", "Lobby", "Start wumpus");
  await tab.page.locator(".room.exit").first().click();
  const room = /\d+/.exec(await tab.page.locator(".hint").textContent())[0];
  assert.deepEqual(server.linesOf(3), []);
  await tab.click("Confirm");
  assert.deepEqual(
    [1, 2, 3].map((session) => server.linesOf(session)),
    [["-2 1 walking"], ["7 2 3"], [`m ${room}`]],
  );
});

scenario("a graded hunt shows its terms, confirms an undo, and fires no arrow at a wall", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.page.setViewportSize({ width: 360, height: 640 });
  await tab.click("Start wumpus");
  await tab.sees("needless risk", "#panel");
  await tab.click("Shoot");
  await tab.page.locator(".room:not(.exit):not(.here)").first().click();
  await tab.sees("the arrow would ricochet");
  assert.ok(await tab.button("Fire").isDisabled());
  await tab.click("Cancel", "Undo");
  assert.deepEqual(server.linesOf(1), []);
  await tab.click("Confirm");
  assert.deepEqual(server.linesOf(1), ["u"]);
});

scenario("Resume spends no attempt if the one that it meant has ended elsewhere", async ({ tab, server }) => {
  const code = server.enrol("Ada Quill");
  const elsewhere = await server.telnet(`/login ${code}`, "/start navigate");
  await tab.logIn(code);
  await tab.button("Resume navigate").waitFor();
  await elsewhere("illegal", "x");
  await tab.click("Resume navigate");
  await tab.isTold("Session 1 has ended");
  assert.doesNotMatch(await tab.page.locator("#notices").textContent(), /\/\w|type/i);
  await tab.button("Start navigate").waitFor();
});

scenario("a double click on Done, Random walk, Log in, Start or Lower acts once", async ({ tab, server }) => {
  await tab.click(/^Navigate/);
  await slowDoubleClick(tab, "Done");
  await tab.click("Lobby");
  await slowDoubleClick(tab, /^Random walk/);
  await tab.click("Lobby");
  await tab.page.getByLabel("Login code").fill(server.enrol("Staff", "--staff"));
  await slowDoubleClick(tab, "Log in");
  await slowDoubleClick(tab, "Start navigate");
  assert.equal(await tab.page.locator(".chosen").count(), 0);
  assert.deepEqual(
    [1, 2, 3].map((session) => server.linesOf(session)),
    [["0"], [], []],
  );

  await server.telnet(`/login ${server.enrol("Ada Quill")}`, "/hand");
  const wei = await server.telnet(`/login ${server.enrol("Wei Tan")}`, "/hand");
  await tab.follow("Board");
  await slowDoubleClick(tab, "Lower the hand of Ada Quill");
  await tab.follow("Play");
  const typed = await tab.page.locator("#log .typed").allTextContents();
  assert.deepEqual(
    typed.map((line) => line.split(/\s/)[0]),
    ["navigate", "0", "/lobby", "walk", "/lobby", "/login", "/start", "/lower"],
  );
  assert.equal((await wei("/ping")).state.hand, "");
});

scenario("a click made before the server moved the player on is refused", async ({ tab, server, proxy }) => {
  const host = await server.telnet("/race");
  await tab.type("/join", CAVE);
  proxy.stall();
  await host("/go");
  await tab.button("Room 12").click();
  proxy.resume();
  await tab.isTold("Things had changed since that click");
  await tab.sees("Race 1", "#panel");
  assert.deepEqual(
    [1, 2, 3].flatMap((session) => server.linesOf(session)),
    [],
  );
});

scenario("a silent link is noticed within 15 s, and the game goes on", async ({ tab, proxy }) => {
  await tab.page.clock.install();
  await tab.reload();
  await tab.type(CAVE);
  proxy.stall();
  proxy.isDown = true;
  await tab.page.clock.runFor(15_000);
  assert.equal(await tab.page.locator("#notices").textContent(), "Reconnecting…");
  await tab.page.getByLabel("Command").fill("m 12");
  await tab.page.keyboard.press("Enter");
  await tab.isTold("“m 12” was not sent");
  proxy.isDown = false;
  await tab.settled();
  await tab.click("Send");
  await tab.standsIn(12);
});

scenario(
  "a line whose reply never came is reported, after a cut or a reload, and is not sent again",
  async ({ tab, server, proxy }) => {
    await tab.type(CAVE);
    proxy.stall();
    await tab.button("Room 12").click();
    proxy.cut();
    await tab.isTold("before the server answered “m 12”");
    await tab.settled();
    proxy.stall();
    await tab.button("Room 20").click();
    await tab.reload();
    await tab.isTold("before the server answered “m 20”");
    await tab.standsIn(13);
    assert.deepEqual(server.linesOf(1), []);
  },
);
