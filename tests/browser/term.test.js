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

const SECTIONS = { prepare: (/** @type {import("./support/server.js").Server} */ server) => server.listSections() };

scenario(
  "the lobby keeps an earlier lab's scores, and offers nothing that is refused",
  async ({ tab, server }) => {
    const code = server.enrol("Ada Quill");
    await server.telnet(`/login ${code}`, "/start lab-1/walk", "1 1 origin", "x");
    await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close lab-1/");
    await tab.logIn(code);
    await tab.sees(/Total: .* \/ 10/, "details");
    await tab.page.locator("summary").click();
    await tab.sees("1 of 2 attempts used", "details");
    await tab.click("Start walk in Week 2", "Lobby");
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
    assert.deepEqual(await tab.page.locator("#panel button").allTextContents(), ["Enter your code"]);
  },
  { prepare: (server) => server.editLab((text) => text.replace("guests = true", "guests = false")) },
);

scenario("the board, its report and the projector can be held to a section", async ({ tab, server, proxy }) => {
  const ada = await server.telnet(`/login ${server.enrolIn("Ada Quill", "Lab A")}`, "/start walk");
  await server.telnet(`/login ${server.enrolIn("Wei Tan", "Lab B")}`, "/start walk");
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Board");
  await tab.sees("Present: 2");
  await tab.page.getByLabel("Section").selectOption("Lab A");
  await tab.sees("Present: 1");
  await tab.sees("Nothing has been answered yet");
  await ada("5 5 walking");
  await tab.sees("1 of 1 missed it", "#report");
  await tab.page.getByRole("link", { name: "Show one" }).click();
  await tab.sees("Session 1: lab-1/walk, attempt 1");
  await tab.sees("Answer given: (5,5) walking");
  await tab.reload();
  await tab.follow("Board");
  await tab.sees("Present: 1");

  await tab.page.goto(await tab.page.getByRole("link", { name: "Projector" }).getAttribute("href"));
  await tab.sees("0 finished, 1 working");
  await tab.page.getByLabel("Section").selectOption("every section");
  await tab.sees("0 finished, 2 working");
  assert.equal(tab.page.url(), `${proxy.url}projector?section=`);
});

scenario(
  "staff see the timetable, and change it with its form",
  async ({ tab, server }) => {
    const ada = await server.telnet(`/login ${server.enrol("Ada Quill")}`);
    await tab.logIn(server.enrol("Staff", "--staff"));
    await tab.visit("timetable");
    /** @type {(fields: Record<string, string>, label: string | RegExp) => Promise<void>} */
    const change = async (fields, label) => {
      await tab.fill(fields);
      await tab.click(label);
    };
    await change({ Change: "Close now", Exercise: "all of lab-2" }, "Close for the class");
    await tab.sees("/close", "#timetable td");
    assert.equal((await ada("/start lab-2/walk")).code, "closed");
    await change(
      { Change: "Extend for one student", Student: "quill", Exercise: "lab-2/walk", By: "2h" },
      /^Extend for Ada Quill/,
    );
    await tab.sees("Ada Quill", "#timetable td");
    assert.ok((await ada("/start lab-2/walk")).ok);
    await change({ Change: "Give another attempt" }, /^Add an attempt for Ada Quill/);
    await tab.sees("+1 attempt");
    await change({ Change: "Extend the closing time", Exercise: "lab-2/undo", By: "10" }, "Extend for the class");
    assert.ok((await ada("/start lab-2/undo")).ok);
    await change({ Change: "Back to the file's times", Exercise: "all of lab-2" }, "Reset for the class");
    assert.ok((await ada("/start lab-2/navigate")).ok);

    server.enrol("Wei Tan");
    await tab.reload();
    await change({ Change: "Issue a new code", Student: "ada" }, /^Issue a new code for Ada/);
    await change({ Change: "Issue a new code", Student: "wei" }, /^Issue a new code for Wei/);
    await tab.follow("Class board");
    await tab.sees("Present:");
    assert.doesNotMatch(await tab.page.content(), /\w{4}-\w{4}-\w{4}\./);
    await tab.follow("Timetable");
    await tab.isTold("The new code of Ada Quill");
    await tab.isTold("The new code of Wei Tan");
  },
  { prepare: twoWeeks },
);

scenario(
  "a lab that closes in mid-attempt stays in sight, and is not taken for another with the same exercise",
  async ({ tab, server }) => {
    await tab.logIn(server.enrol("Ada Quill"));
    await tab.click(/^Start walk in Lab 1/);
    await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close lab-1/");
    await tab.sees("1 of 2 attempts used", '.lab[data-lab="lab-1"]:first-of-type .closed');
    await tab.button("Start walk in Week 2").waitFor();
    await tab.isTold(/^Lab 1.*: walk has closed/);
  },
  { prepare: twoWeeks },
);

/** The lines that the page has sent to change something. @param {import("./support/browser.js").Tab} tab */
function linesSent({ page }) {
  const lines = [];
  const note = ({ payload }) => lines.push(...(/^\/at \S+ (.*)/.exec(payload)?.slice(1) ?? []));
  page.on("websocket", (socket) => socket.on("framesent", note));
  return lines;
}

scenario(
  "a section outlasts a reload, is named on the button, and several are changed only after asking",
  async ({ tab, server }) => {
    await tab.logIn(server.enrol("Prof Hale", "--staff"));
    const sent = linesSent(tab);
    await tab.visit("timetable");
    await tab.fill({ Change: "Close now", Exercise: "all of lab-1" });
    await tab.click("Close for every section");
    await tab.sees("Mon, Past, Thu", "dialog");
    await tab.click("Cancel");
    await tab.fill({ Section: "Mon" });
    await tab.reload();
    await tab.fill({ Change: "Close now", Exercise: "all of lab-1" });
    await tab.click("Close for section Mon");

    await tab.fill({ Section: "Past", Change: "Open now", Exercise: "lab-1/walk" });
    await tab.click("Open for section Past");
    await tab.sees("Say how long", "#outcome");
    await tab.fill({ "For how long": "50" });
    await tab.click("Open for section Past");
    await tab.sees("open until", "#outcome");

    await tab.follow("Class board");
    await tab.button("Race section Past").waitFor();
    await tab.fill({ Section: "every section" });
    await tab.click("Race every section", "Yes, all 3 sections");
    await tab.sees("0 racers waiting", "#race");
    assert.deepEqual(sent, [
      "/close lab-1/ section Mon",
      "/open lab-1/walk section Past",
      "/open lab-1/walk 50 section Past",
      "/race class every section",
    ]);

    await tab.visit("board?section=Tue");
    await tab.follow("Choose again");
    await tab.sees("Present: 0");
  },
  SECTIONS,
);

scenario(
  "a TA starts in their own section, and can choose every section",
  async ({ tab, server }) => {
    for (const section of ["Mon", "Thu"])
      await server.telnet(`/login ${server.enrolIn(`Student ${section}`, section)}`);
    await tab.logIn(server.enrolIn("Tess Assistant", "Thu", "--staff"));
    await tab.follow("Board");
    await tab.sees("Present: 1");
    await tab.button("Race section Thu").waitFor();
    assert.match(await tab.page.getByRole("link", { name: "Projector" }).getAttribute("href"), /section=Thu$/);
    await tab.fill({ Section: "every section" });
    await tab.reload();
    await tab.sees("Present: 2");
    await tab.sees("What to teach again");
  },
  SECTIONS,
);

scenario(
  "no word in a field of the form can make a command reach anyone else",
  async ({ tab, server }) => {
    server.enrolIn("Allison Grey", "Mon");
    await tab.logIn(server.enrol("Prof Hale", "--staff"));
    const sent = linesSent(tab);
    await tab.visit("timetable?section=Mon");
    await tab.fill({ Change: "Extend for one student", Exercise: "all of lab-1", By: "10" });
    for (const Student of ["  ", "all", "lab-1", "every section", "@", ","]) {
      await tab.fill({ Student });
      await tab.press("Enter");
      await tab.sees(Student === "all" ? "Pick the student" : "Fill in Student", "#outcome");
    }
    await tab.fill({ Change: "Extend the closing time", By: "10 section Thu" });
    await tab.press("Enter");
    await tab.sees("Give the time as minutes", "#outcome");
    assert.deepEqual(sent, []);

    await tab.fill({ By: "99d" });
    await tab.press("Enter");
    await tab.lacks("#outcome >> text=Give the time");
    assert.doesNotMatch(await tab.page.locator("#outcome.refused").textContent(), /\/extend/);
  },
  SECTIONS,
);
