// Who is on, races and chat, all by clicking.

import assert from "node:assert/strict";
import { MARKUP, PHONE, closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

scenario("the lobby shows who is on and which races are open, live, with Watch and Join", async ({ tab, server }) => {
  await tab.sees("Who is on");
  const rival = await server.telnet("/name rival", CAVE);
  await tab.sees("wumpus, move 1", "#players");
  assert.equal(await tab.page.locator("#players button").count(), 1);
  await tab.click("Watch rival");
  await rival("m 12");
  await tab.standsIn(12);
  await tab.click("Stop");
  await rival("/private on");
  await tab.lacks("#players button");

  await rival("/race");
  await tab.sees("rival's race", "#races");
  await tab.click("Join race 1");
  await tab.sees("2 racers waiting", "#race");
  await rival("/go");
  await tab.sees("Race 1", "#panel .stage");
});

scenario(
  "leaving a race asks first, and one who has finished is offered no Leave and no cave",
  async ({ tab, server }) => {
    await tab.click("Open a race");
    const rival = await server.telnet("/name rival", "/join");
    await tab.click("Start the race");
    await tab.sees("Race 1", "#panel .stage");
    await tab.click("Leave race", "Cancel");
    await tab.sees("0 of 2 finished");
    const here = /\d+/.exec(await tab.page.locator(".room.here").getAttribute("aria-label"))[0];
    const exit = /\d+/.exec(await tab.page.locator(".room.exit").first().getAttribute("aria-label"))[0];
    await tab.type(`s 2 ${exit} ${here}`);
    await tab.sees("1 of 2 finished");
    await tab.sees("The cave stays secret");
    assert.equal(await tab.button(/^Leave/).count(), 0);
    assert.equal(await tab.page.locator(".figure .mark.pit").count(), 0);
    await rival("/leave");
    await tab.sees("1 of 2 finished, 1 gave up");
    await tab.draws(/^Room \d+,.* pit/);
  },
);

scenario(
  "chat is a panel, with a sign of unread messages in every view",
  async ({ tab, server }) => {
    const rival = await server.telnet("/name rival");
    await tab.follow("Replays");
    await rival(`/say ${MARKUP}`, "/tell guest-1 psst");
    await tab.click("Read 2 new messages");
    await tab.sees(`rival: ${MARKUP}`, "#chat");
    await tab.sees("rival to you: psst", "#chat");
    await tab.hasInView("#chat");
    await tab.lacks(".unread");
    await tab.fill({ "Message to everyone": "/quit is no command here" });
    await tab.click("Say");
    await tab.sees("You say: /quit is no command here", "#chat");
    assert.equal(await tab.page.locator("main img").count(), 0);
  },
  { device: PHONE },
);

scenario(
  "a lab without chat or watching offers neither, and staff are still heard",
  async ({ tab, server }) => {
    await server.telnet(`/login ${server.enrol("Wei Tan")}`, CAVE);
    await tab.logIn(server.enrol("Ada Quill"));
    await tab.sees("wumpus, move 1", "#players");
    assert.equal(await tab.button(/^(Watch|Chat)/).count(), 0);
    await server.telnet(`/login ${server.enrol("Prof Hale", "--staff")}`, "/announce Type /lab now.");
    await tab.isTold("Prof Hale (staff): Type /lab now.");
    await tab.click(/^Chat/);
    await tab.sees("Chat is off");
  },
  { prepare: (server) => server.editLab((text) => text.replace(/^#? ?(chat|watching) = .*/gm, "$1 = false")) },
);
