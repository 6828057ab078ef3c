// The list of sessions, the viewer, and the file that it exports.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { MARKUP, PHONE, closeBrowserAtEnd, scenario } from "./support/browser.js";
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
    if (index + 1 < walk.length) await tab.click("Next step");
  }
});

scenario("staff search the sessions, and the list keeps its place after Back", async ({ tab, server }) => {
  await server.telnet(
    `/login ${server.enrol("Ada Quill")}`,
    "/start navigate",
    "illegal",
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
  const scrolled = await tab.page.locator("main").evaluate((main) => main.scrollTop);
  await tab.follow("Session 2");
  await tab.sees("Session 2: lab-1/navigate, attempt 2");
  await tab.sees("by Ada Quill");
  await tab.page.goBack();
  await tab.sees("Everyone's sessions");
  assert.ok(scrolled > 0);
  assert.equal(await tab.page.locator("main").evaluate((main) => main.scrollTop), scrolled);

  await tab.fill({ Student: "qui", What: "lab-1/navigate", Outcome: "unfinished" });
  await tab.click("Search");
  await tab.reload();
  await tab.sees("Session 2");
  assert.equal(await tab.page.getByLabel("What").inputValue(), "lab-1/navigate");
  assert.match(
    await tab.page.locator("#session-list tbody").textContent(),
    /^Session 2Ada Quill [\w-]+lab-1\/navigate, attempt 20 \/ 3unfinished[^S]*(Sep[^S]*)?$/,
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
    await tab.sees("Session 1: wumpus");
    await tab.sees(`by ${player}`);
    await tab.sees(typed, "#transcript");
    for (let line = 0; line < 3; line++) await tab.page.keyboard.press("ArrowRight");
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

scenario("namesakes are told apart, and a search that finds nothing leads back", async ({ tab, server }) => {
  const handles = [];
  for (const id of ["101", "102"]) {
    const wei = await server.telnet(`/login ${server.enrol("Wei Tan", "--id", id)}`, "/hand");
    handles.push((await wei("walk")).state.player);
  }
  await tab.logIn(server.enrol("Staff", "--staff"));
  await tab.follow("Board");
  for (const handle of handles) await tab.button(`Lower the hand of Wei Tan (${handle})`).waitFor();
  await tab.visit("replay?who=we");
  await tab.click(new RegExp(`^Wei Tan ${handles[1]} · 102`));
  await tab.sees(handles[1], "#session-list");
  assert.equal(await tab.page.locator("#session-list tbody tr").count(), 1);

  await tab.fill({ Student: "nobody" });
  await tab.click("Search");
  await tab.follow("Show all sessions");
  await tab.sees(handles[0], "#session-list");
  await tab.visit("replay/999");
  await tab.sees("no session 999");
  assert.doesNotMatch(await tab.page.locator("main").textContent(), /\/sessions/);
  await tab.follow("Back to the sessions");
  await tab.sees("Everyone's sessions");
  await tab.page.goto(`${tab.root}replay/x/y`);
  await tab.follow("Go to the lobby");
  await tab.sees("Free play");
});

scenario(
  "Next stays under the thumb and takes a run step by step, and the address names the step",
  async ({ tab, proxy }) => {
    await tab.type("walk step seed=1 dice=c", "step", "down", "run");
    await tab.follow("Replay");
    await tab.sees("Line 0 of 3");
    const place = await tab.button("Next step").boundingBox();
    proxy.delayMs = 150;
    for (let taps = 0; taps < 3; taps++) await tab.page.touchscreen.tap(place.x + 10, place.y + 10);
    await tab.sees("Step 1 of 2");
    assert.deepEqual(await tab.button("Next step").boundingBox(), place);
    await tab.press("ArrowLeft", "ArrowRight", "ArrowRight");
    await tab.page.waitForURL(/line=3&step=2$/);
    await tab.reload();
    await tab.sees("Step 2 of 2");
    await tab.press("ArrowLeft");
    await tab.draws("(-1,0), robot");
  },
  { device: PHONE },
);

scenario(
  "Resume and Download are offered only where they work",
  async ({ tab, server }) => {
    const code = server.enrol("Ada Quill");
    await server.telnet(
      `/login ${code}`,
      "walk step",
      ...Array(2000).fill("u"),
      "x",
      "/start undo",
      "1 1 1",
      "/start navigate",
      "/lobby",
    );
    await server.telnet(`/login ${server.enrol("Staff", "--staff")}`, "/close undo");
    await tab.logIn(code);
    await tab.follow("Replays");
    await tab.button("Resume session 3").waitFor();
    assert.equal(await tab.button(/^Resume/).count(), 1);
    await tab.follow("Session 1");
    await tab.sees("Line 0 of 2001");
    assert.equal(await tab.button("Download").count(), 0);

    await tab.visit("replay/2");
    const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("Download")]);
    await download.saveAs(join(server.folder, "downloaded.html"));
    await tab.page.goto(pathToFileURL(join(server.folder, "downloaded.html")).href);
    await tab.sees("Session 2: lab-1/undo");
    await tab.sees(/[\d.]+ \/ 1 ·/);
    server.write("session.jsonl", server.run("export", "2"));
    await tab.page.goto(
      pathToFileURL(server.write("bare.html", server.run("export", "session.jsonl", "--format", "html"))).href,
    );
    await tab.sees("Session 2: undo quiz");
  },
  { prepare: (server) => server.flags.push("--max-rate", "0") },
);
