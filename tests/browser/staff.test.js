// The board and the projector.

import assert from "node:assert/strict";
import { MARKUP, closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

scenario("watching shows the student's name and question as text, and Lower", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Board");
  await tab.sees("Present: 0");
  const student = await server.telnet(`/login ${server.enrol(MARKUP)}`, CAVE, `/hand ${MARKUP}?`);
  await tab.click(`Watch ${MARKUP}`);
  await tab.sees(`Watching ${MARKUP}`, "#panel");
  await tab.sees(`${MARKUP}?`, "#panel");
  await student("m 12", `/say ${MARKUP}`);
  await tab.standsIn(12);
  await tab.sees(`says: ${MARKUP}`);
  assert.equal(await tab.page.locator("main img").count(), 0);
  await tab.click(`Lower the hand of ${MARKUP}`);
  assert.equal((await student("/ping")).state.hand, null);

  await tab.click("Stop");
  await student("/hand Again?");
  await tab.isTold("has a hand up. Again?");
  await student("/hand down");
  await tab.lacks(".notice");
});

scenario(
  "rows stay put under the pointer, and a new hand is seen from far down",
  async ({ tab, server }) => {
    const students = [];
    for (const letter of "ABCDEFGH") students.push(await server.telnet(`/login ${server.enrol(`Student ${letter}`)}`));
    await tab.logIn(server.enrol("Staff", "--staff"));
    await tab.follow("Board");
    const last = tab.button("Watch Student H");
    await last.hover();
    const before = await last.boundingBox();
    await students[0]("/quit");
    await students[7](`/hand ${"a long question ".repeat(12)}`);
    await tab.sees("1 hand up");
    assert.deepEqual(await last.boundingBox(), before);
    assert.ok((await tab.button("1 hand up").boundingBox()).y >= 0);
    await tab.click("1 hand up");
    await tab.sees("Student H", "#roll tbody tr:first-child");
  },
  { device: { viewport: { width: 1000, height: 400 } } },
);

scenario("the projector shows who is working and the class's race, with no names", async ({ tab, server, proxy }) => {
  const staff = await server.telnet(`/login ${server.enrol("Staff", "--staff")}`);
  const ada = await server.telnet(`/login ${server.enrol("Ada Quill")}`, "/start walk");
  const wei = await server.telnet(`/login ${server.enrol("Wei Tan")}`, "/start walk", "/lobby");
  await server.telnet("/name Rude_Name", "/race", "/go");
  await tab.page.goto(`${proxy.url}projector`);
  await tab.sees("0 finished, 1 working");
  assert.equal(await tab.page.locator("#url").textContent(), proxy.url);
  await tab.page.getByAltText("QR code").evaluate((image) => image.decode());
  assert.doesNotMatch(await tab.page.content(), /Quill|Rude_Name/);

  await staff("/race class");
  await tab.sees("type /join");
  await staff("/race stop");
  await tab.page.locator("#race").waitFor({ state: "detached" });
  await staff("/race class");
  for (const racer of [ada, wei]) await racer("/join");
  await staff("/go");
  await tab.sees("0 of 2 finished");
  await ada("/leave");
  await tab.sees("0 of 2 finished, 1 gave up");
  // In a fair cave, no hazard is next to the first room.
  const { state } = await wei("/ping");
  await wei(`m ${state.exits[0]}`);
  await staff("/race stop");
  await tab.sees("final standings");
  await tab.sees("0 of 2 finished, 1 cut off, 1 gave up");
  await tab.sees(state.player, "#race tbody tr:first-child");
});

scenario(
  "the projector gives each open section its own closing time",
  async ({ tab, server, proxy }) => {
    await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/open all 20 section Past");
    await tab.page.goto(`${proxy.url}projector`);
    await tab.sees(/Mon: open until .*; Past: open until/);
    await tab.page.goto(`${proxy.url}projector?section=nowhere`);
    await tab.follow("Show the whole class");
    await tab.sees("0 finished");
  },
  { prepare: (server) => server.listSections() },
);
