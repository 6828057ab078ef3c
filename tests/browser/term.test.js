// Several labs, sections, the report and the timetable.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";

closeBrowserAtEnd();

/** Serves a second week beside the template's. @param {import("./support/server.js").Server} server */
function twoWeeks(server) {
  server.editLab(
    (text) => text.replace('"lab-1"', '"lab-2"').replace(/^title = .*/m, 'title = "Week 2"'),
    "week2.toml",
  );
  server.labs.push("week2.toml");
}

/** @type {(server: import("./support/server.js").Server, name: string, section: string) => string} */
function enrolIn(server, name, section) {
  const code = server.enrol(name);
  server.run("roster", "set", name, "--section", section);
  return code;
}

scenario(
  "the lobby keeps an earlier lab's scores, and offers nothing that is refused",
  async ({ tab, server }) => {
    const code = server.enrol("Ada Quill");
    await server.telnet(`/login ${code}`, "/start lab-1/walk", "x");
    await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close lab-1/");
    await tab.logIn(code);
    await tab.sees("Total: 0 / 10", "details");
    await tab.page.locator("summary").click();
    await tab.sees("1 of 2 attempts used", "details");
    await tab.click("Start walk", "Lobby");
    await tab.sees("Off until you finish your attempt");
    assert.ok(await tab.button(/^Random walk/).isDisabled());
    assert.equal(await tab.button("Change name").count(), 0);
    await tab.follow("Replays");
    await tab.sees("lab-2/walk, attempt 1");
  },
  { prepare: twoWeeks },
);

scenario(
  "where guests are shut out, the lobby only asks for a login",
  async ({ tab }) => {
    await tab.sees("Log in to begin");
    assert.equal(await tab.page.locator("#panel button").count(), 0);
  },
  { prepare: (server) => server.editLab((text) => text.replace("guests = true", "guests = false")) },
);

scenario("the board, its report and the projector can be held to a section", async ({ tab, server, proxy }) => {
  const ada = await server.telnet(`/login ${enrolIn(server, "Ada Quill", "Lab A")}`, "/start walk");
  await server.telnet(`/login ${enrolIn(server, "Wei Tan", "Lab B")}`, "/start walk");
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Board");
  await tab.sees("Present: 2");
  await tab.page.getByLabel("Section").selectOption("Lab A");
  await tab.sees("Present: 1");
  await tab.sees("Nothing has been answered yet");
  await ada("5 5 walking");
  await tab.sees("1 of 1 missed it", "#report");
  await tab.page.getByRole("link", { name: "Show a session" }).click();
  await tab.sees("Session 1: lab-1/walk, attempt 1, by Ada Quill");

  await tab.page.goto(await tab.page.getByRole("link", { name: "Projector" }).getAttribute("href"));
  await tab.sees("0 finished, 1 working");
  await tab.page.getByLabel("Section").selectOption("all");
  await tab.sees("0 finished, 2 working");
  assert.equal(tab.page.url(), `${proxy.url}projector?section=`);
});

scenario(
  "staff see the timetable, and change it with its form",
  async ({ tab, server }) => {
    const ada = await server.telnet(`/login ${server.enrol("Ada Quill")}`);
    await tab.logIn(server.enrol("Staff", "--staff"));
    await tab.visit("timetable");
    /** @type {(kind: string, exercise?: string, fields?: Record<string, string>) => Promise<void>} */
    const change = async (kind, exercise, fields = {}) => {
      await tab.page.getByLabel("Change", { exact: true }).selectOption(kind);
      if (exercise) await tab.page.getByLabel("Exercise").selectOption(exercise);
      for (const [label, value] of Object.entries(fields))
        await tab.page.getByLabel(label, { exact: true }).fill(value);
      await tab.click("Apply");
    };
    await change("Close now", "all of lab-2");
    await tab.sees("/close", "#timetable td");
    assert.equal((await ada("/start lab-2/walk")).code, "closed");
    await change("Extend for one student", "lab-2/walk", { Student: "Ada Quill", By: "2h" });
    await tab.sees("Ada Quill", "#timetable td");
    assert.ok((await ada("/start lab-2/walk")).ok);
    await change("Give another attempt", "lab-2/walk");
    await tab.sees("+1 attempts");
    await change("Extend for everyone", "lab-2/undo", { By: "10" });
    assert.ok((await ada("/start lab-2/undo")).ok);
    await change("Back to the file's times", "all of lab-2");
    assert.ok((await ada("/start lab-2/navigate")).ok);
    await change("Issue a new code");
    await tab.isTold("The new code of Ada Quill");
  },
  { prepare: twoWeeks },
);
