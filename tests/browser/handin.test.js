// Handing in a program. The server needs bubblewrap and g++.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MARKUP, closeBrowserAtEnd, scenario } from "./support/browser.js";
import { PROGRAMS } from "./support/server.js";

closeBrowserAtEnd();

const HOMEWORK = {
  prepare: (/** @type {import("./support/server.js").Server} */ server) => server.addProgram(),
  timeout: 900_000,
};

scenario(
  "a week of homework goes from upload to gradebook, through an extension and a crash",
  async ({ tab, server, profile, newTab }) => {
    const staffCode = server.enrol("Prof Hale", "--staff");
    await tab.visit("handin/lab-1/prog6");
    await tab.sees("Log in with your class code");
    await tab.logIn(server.enrol("Ada Quill", "--id", "101"));
    await tab.sees("How it is marked");

    await tab.handIn(`#error ${MARKUP}\n`, `${MARKUP.replaceAll("/", "")}.cpp`);
    await tab.isMarked("Does not compile");
    for (const where of ["#submission pre", "#source pre"]) await tab.sees(MARKUP, where);
    assert.equal(await tab.page.locator("main img").count(), 0);
    await tab.follow("Hand in again");
    await tab.sees("0 of 20 attempts used");

    await tab.handIn(PROGRAMS.buggy);
    await tab.isMarked(/^[1-4][\d.]+ of 50 points/);
    for (const words of ["What should follow", "What your program printed", "Likely cause"])
      await tab.sees(words, ".failure");
    await tab.sees("undo", "#parts");
    await tab.sees('mend "undo restores the Wumpus" first');
    await tab.follow("Hand in again");
    await tab.handIn(PROGRAMS.buggy);
    await tab.isTold("the same files before");
    await tab.follow("Hand in again");
    await tab.sees("1 of 20 attempts used");

    const staff = await server.telnet(`/login ${staffCode}`, "/close prog6");
    await tab.sees("You cannot hand in now");
    await staff("/extend quill prog6 2d");
    await tab.handIn(PROGRAMS.right);
    await tab.sees(/in the queue|Being checked/, "#result");
    await server.kill();
    await server.start();
    await tab.isMarked("50 of 50 points");
    await tab.sees("counts", "#submissions tbody tr:first-child");
    await tab.follow("Play");
    await tab.sees("Total: 50 / 60");

    const other = await newTab("submission/2", await profile.browser().newContext());
    await other.logIn(server.enrol("Wei Tan", "--id", "102"));
    await other.sees("You have no submission 2");
    await other.click("Log out");
    await other.logIn(staffCode);
    await other.follow("Board");
    await other.sees("prog6, submission 3", "#programs");
    await other.page.getByRole("link", { name: "Show one that missed: prog6" }).first().click();
    await other.sees("#define BUG", "#source");
    await other.follow("All of theirs");
    await other.sees("prog6, by Ada Quill");
    await other.page.context().close();

    server.write("export.csv", "Name,Student ID,Prog 6\nAda Quill,101,\nWei Tan,102,\n");
    server.run("grades", "--lab", "lab.toml", "--into", "export.csv", "--column", "Prog 6", "--output", "upload.csv");
    assert.match(readFileSync(join(server.folder, "upload.csv"), "utf8"), /Ada Quill,101,50\s/);
  },
  HOMEWORK,
);

scenario(
  "a folder can be dropped, nothing goes until Hand in, and a result follows the student",
  async ({ tab, server, profile }) => {
    const code = server.enrol("Ada Quill");
    await tab.logIn(code);
    await tab.type("/start prog6");
    mkdirSync(join(server.folder, "project/src"), { recursive: true });
    server.write("project/src/main.cpp", "int main( {");
    server.write("project/notes.txt", "to do");
    const { x, y } = await tab.page.locator(".drop").boundingBox();
    const devTools = await profile.newCDPSession(tab.page);
    const data = { items: [], files: [join(server.folder, "project")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devTools.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
    await tab.sees("project/src/main.cpp", "#picked");
    await tab.click("Remove project/notes.txt");

    await tab.page.route("**/api/submissions/**", (route) =>
      route.request().method() === "POST" ? route.abort() : route.continue(),
    );
    await tab.click("Hand in 1 file");
    await tab.sees("may not have arrived", "#outcome");
    await tab.page.unrouteAll();
    await tab.click("Hand in 1 file");
    await tab.sees("prog6, submission 1");
    await tab.sees("main.cpp", "#source summary");

    await tab.isMarked("Does not compile");
    await tab.follow("Play");
    const form = new FormData();
    form.append("file", new Blob(["int main() { oops }"]), "main.cpp");
    await fetch(`${server.url}/api/submissions/lab-1/prog6`, {
      method: "POST",
      body: form,
      headers: { Authorization: `Bearer ${code}` },
    });
    await tab.click("Read the report");
    await tab.sees("oops", "#source");
    await tab.lacks(".notice");
  },
  HOMEWORK,
);
