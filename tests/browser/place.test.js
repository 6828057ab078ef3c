// A player's place outlasts their connection, or they are told that it has not.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

scenario(
  "a guest keeps their name, game and privacy through a reload and a cut, over TLS",
  async ({ tab, proxy }) => {
    await tab.click("Private");
    await tab.type(CAVE, "m 12");
    const guest = await tab.page.locator("#player").textContent();
    await tab.reload();
    await tab.standsIn(12);
    proxy.isDown = true;
    proxy.cutBrowserSide();
    await tab.sees("Reconnecting…");
    proxy.isDown = false;
    await tab.settled();
    await tab.click("Undo");
    await tab.standsIn(13);
    await tab.click("Lobby");
    assert.equal(await tab.button("Private").getAttribute("aria-pressed"), "true");
    assert.equal(await tab.page.locator("#player").textContent(), guest);
    await tab.click("Resume wumpus, session 1");
    await tab.standsIn(13);
  },
  { hasTls: true },
);

scenario("a racer can reload while waiting, as the last hunter, and after finishing", async ({ tab, server }) => {
  const host = await server.telnet("/name rival", "/race");
  await tab.click("Join race 1");
  await tab.reload();
  await tab.sees("2 racers waiting");
  await tab.sees("rival", "#race");
  await host("/go", "x");
  await tab.sees(/^\d+:\d\d left$/, "#panel");
  await tab.reload();
  await tab.sees("0 of 2 finished, 1 gave up");
  await tab.click("Leave race", "Leave");
  await tab.sees("Race 1 is over", "#race");

  await host("/race");
  await tab.type("/join");
  await host("/go");
  await tab.sees("Race 2", "#panel .stage");
  await tab.type("x");
  await tab.page.goto("about:blank");
  await host("x");
  await tab.visit();
  await tab.sees("Race 2 is over", "#race");
  assert.equal(await tab.page.locator(".notice").count(), 0);
});

scenario("staff's watch, and a student's being stuck, outlast a reload", async ({ tab, server, profile, newTab }) => {
  const student = await newTab("", await profile.browser().newContext());
  await student.logIn(server.enrol("Ada Quill"));
  await student.type(CAVE, ...Array(5).fill("what"));
  await student.reload();
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Board");
  await tab.sees("stuck", "#roll");
  await tab.click("Watch Ada Quill");
  await tab.reload();
  await student.click("Room 12");
  await tab.standsIn(12);
  await student.page.close();
});

scenario(
  "after a crash, a student has their game and hand, and hears that the race is gone",
  async ({ tab, server }) => {
    const staffCode = server.enrol("Staff", "--staff");
    await server.telnet(`/login ${staffCode}`, "/race class");
    await tab.logIn(server.enrol("Ada Quill"));
    await tab.isTold("The class is invited to race 1");
    await tab.page.locator("#notices").getByRole("button", { name: "Join" }).click();
    await tab.type(CAVE, "m 12");
    await tab.page.getByLabel("Your question").fill("Why?");
    await tab.click("Raise hand");

    await server.kill();
    await tab.sees("Reconnecting…");
    await server.start();
    await tab.isTold("Your place in the race could not be restored");
    await tab.sees("Your hand is up", "#panel");
    await tab.click("Undo");
    await tab.standsIn(13);
    await server.telnet(`/login ${staffCode}`, "/lower quill");
    await tab.isTold(/lowered/);
    await tab.click("Raise hand");
    await tab.lacks("#notices >> text=lowered");
  },
);

scenario("after a crash, a guest hears that their game is gone", async ({ tab, server }) => {
  await tab.type(CAVE);
  await server.kill();
  await server.start();
  await tab.isTold("that guest's games are gone");
  await tab.sees("Choose a game");
});

scenario("a half-typed answer comes back with its whole question, and can be dropped", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.type("/start walk", "2 -1");
  await tab.reload();
  await tab.sees("The robot steps", "#panel");
  await tab.sees("So far you have typed “2 -1”");
  await tab.click("Start again", "(1,1)", "Walking");
  await tab.sees("Question 1 of 6", "#panel");
  await tab.click("Confirm");
  await tab.sees("Question 2 of 6", "#panel");
});

scenario("a page does not take a session back by itself", async ({ tab, server }) => {
  const code = server.enrol("Ada Quill");
  await tab.logIn(code);
  await tab.type(CAVE);
  await tab.page.goto("about:blank");
  const telnet = await server.telnet(`/login ${code}`, "/resume");
  await tab.visit();
  await tab.isTold("Session 1 is open on another connection.");
  assert.equal((await telnet("m 12")).state.room, 12);
  await tab.click("Move it here");
  await tab.standsIn(12);
});

scenario("the last race's result does not hide the next race after a reload", async ({ tab, server }) => {
  const staff = await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/race class");
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.type("/join");
  await staff("/go");
  await tab.sees("Race 1", "#panel .stage");
  await tab.click("Leave race", "Leave");
  await tab.sees("Race 1 is over", "#race");
  await staff("/race class");
  await tab.reload();
  await tab.sees("Race 1 is over. Standings");
  await tab.isTold("The class is invited to race 2");
});

scenario("one section's result does not hide the other's race from staff", async ({ tab, server }) => {
  const codes = ["A", "B"].map((section) => server.enrolIn(`Student ${section}`, section));
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.type("/race class section A");
  const racer = await server.telnet(`/login ${codes[0]}`, "/join");
  await tab.type("/go", "/race class section B");
  await racer("/leave");
  await tab.sees("Race 1 is over. Standings");
  await server.telnet(`/login ${codes[1]}`, "/join");
  await tab.click("Start the race", "End the race", "End it");
  await tab.sees("Race 2 is over", "#race");
});

scenario("of two sections' races, staff see and start the one in the address", async ({ tab, server }) => {
  const codes = ["A", "B"].map((section) => server.enrolIn(`Student ${section}`, section));
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.type("/race class section A", "/race class section B");
  await server.telnet(`/login ${codes[0]}`, "/join");
  await tab.visit("?section=A");
  await tab.sees("Race 1, section A", "#race");
  await tab.page.locator("#race .racers .badge").waitFor();
  await tab.click("Start the race");
  await tab.sees("Race 1 is on");
});
