// The list of sessions, the viewer, and the file that it exports.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MARKUP, closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

scenario(
  "an address names a line, asks for a login, and has the whole transcript",
  async ({ tab, server, profile }) => {
    const code = server.enrol("Ada Quill");
    await server.telnet(`/login ${code}`, CAVE, ...Array(110).fill("p"), "m 20", "m 16");
    await tab.visit("replay/1?line=112");
    await tab.sees("Log in to see this replay");
    await tab.logIn(code);
    await tab.sees("The draft in room 20", "#explanation");
    await tab.click("Step back");
    await tab.draws(/^Room 19,.*maybe pit/);
    await tab.draws(/^Room 14, wumpus/);
    assert.match(await tab.undoList(), /^head -> 2 room 20wumpus 14 pits 18 16 .* -> 1 room 13/);
    await tab.page.waitForURL(/replay\/1\?line=111$/);

    await profile.grantPermissions(["clipboard-read"]);
    await tab.click("Copy transcript");
    const copied = await tab.page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied.match(/directions\): p\n/g).length, 110);
    assert.match(copied, /^Session 1[^]*directions\): m 16\n/);
    await tab.page.getByRole("slider").press("Home");
    await tab.click("Play");
    await tab.sees("Line 1 of 112");
  },
);

scenario("a quiz shows each question with both answers, and a walk its steps", async ({ tab, server }) => {
  const code = server.enrol("Ada Quill");
  const ada = await server.telnet(`/login ${code}`);
  const { steps } = (await ada("/start walk")).state.question;
  await ada("5 5 walking", "x", "/start undo", "20 9 9", "x");
  const walk = (await ada("walk seed=1 dice=c")).events.filter(({ type }) => type === "stepped");
  await tab.logIn(code);
  await tab.visit("replay/1?line=1");
  await tab.sees(`The robot steps ${steps.join(", ")}.`);
  await tab.sees("Answer given: (5,5) walking");
  await tab.draws("(5,5), chosen");
  const right = /\(.*\)/.exec(await tab.page.getByText("Right answer").textContent())[0];
  await tab.draws(`${right}, robot`);
  await tab.visit("replay/2?line=1");
  await tab.sees("Answer given: room 20, move 9, length 9");

  await tab.visit("replay/3");
  for (const [index, { x, y }] of walk.entries()) {
    await tab.sees(`Step ${index + 1} of ${walk.length}`);
    await tab.draws(`(${x},${y}), robot`);
    if (index + 1 < walk.length) await tab.click("Step forward");
  }
});

scenario("staff search the sessions, and the list keeps its place after Back", async ({ tab, server }) => {
  await server.telnet(
    `/login ${server.enrol("Ada Quill")}`,
    "/start navigate",
    "x",
    "/start navigate",
    "/lobby",
    ...Array(30).fill("walk"),
  );
  await server.telnet(`/login ${server.enrol("Wei Tan")}`, "/start walk");
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Replays");
  await tab.click("Show older ones");
  await tab.page.getByRole("link", { name: "Session 2", exact: true }).scrollIntoViewIfNeeded();
  const scrolled = await tab.page.evaluate(() => scrollY);
  await tab.follow("Session 2");
  await tab.sees("Session 2: lab-1/navigate, attempt 2, by Ada Quill");
  await tab.page.goBack();
  await tab.sees("Everyone's sessions");
  assert.ok(scrolled > 0);
  assert.equal(await tab.page.evaluate(() => scrollY), scrolled);

  for (const [label, value] of Object.entries({ Student: "quill", Lab: "lab-1", Exercise: "navigate" }))
    await tab.page.getByLabel(label).fill(value);
  await tab.page.getByLabel("Outcome").selectOption("unfinished");
  await tab.click("Search");
  await tab.page.getByRole("link", { name: "Session 33" }).waitFor({ state: "detached" });
  assert.match(
    await tab.page.locator("#session-list tbody").textContent(),
    /^Session 2Ada Quilllab-1\/navigate, attempt 20 \/ 3unfinished[^S]*(Sep[^S]*)?$/,
  );
});

scenario("an exported file, and a download, work from disk with no server", async ({ tab, server }) => {
  const code = server.enrol("Ada Quill");
  const typed = `</script><!--<script>${MARKUP}/*SESSION*/`;
  const ada = await server.telnet(`/login ${code}`);
  const { player } = (await ada(CAVE, typed, "m 20", "m 16")).state;
  await tab.logIn(code);
  await tab.visit("replay/1");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Download")]);
  const downloaded = join(server.folder, download.suggestedFilename());
  await download.saveAs(downloaded);
  const exported = server.write("exported.html", server.run("export", "1", "--format", "html"));
  await tab.page.goto("about:blank");
  await server.kill();

  const requests = [];
  tab.page.on("request", (request) => requests.push(request.url()));
  const files = [exported, downloaded].map((file) => pathToFileURL(file).href);
  for (const file of files) {
    await tab.page.goto(file);
    await tab.sees(`Session 1: wumpus, by ${player}`);
    await tab.sees(typed, "#transcript");
    await tab.page.getByRole("slider").fill("3");
    await tab.sees("The draft in room 20", "#explanation");
    await tab.standsIn(16);
    assert.match(await tab.undoList(), /^head -> 3 room 16/);
    assert.equal(await tab.page.locator("img").count(), 0);
    assert.doesNotMatch(await tab.page.content(), /Quill/);
  }
  assert.deepEqual(
    requests.filter((url) => !url.startsWith("blob:")),
    files,
  );
});
