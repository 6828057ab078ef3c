import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Server, launchChromium, logIn, type, visit } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/**
 * Gives each test its own server and browser profile, and fails it on any console error.
 * @param {string} name
 * @param {(page: import("playwright-core").Page, server: Server) => Promise<void>} body
 */
function scenario(name, body) {
  test(name, { timeout: 60_000 }, async (context) => {
    const server = await new Server().start();
    const page = await browser.newPage();
    context.after(() => page.close().then(() => server.remove()));
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.setDefaultTimeout(15_000);
    await visit(page, server.url);
    await body(page, server);
    // Chromium itself reports each try at a server that a test has killed.
    assert.deepEqual(errors.filter((error) => !/^WebSocket connection .* failed/.test(error)), []);
  });
}

/** @type {(page: import("playwright-core").Page, text: string) => Promise<void>} */
const sees = (page, text) => page.getByRole("log").getByText(text).first().waitFor();
/** @type {(page: import("playwright-core").Page, name: string | RegExp) => Promise<void>} */
const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @type {(page: import("playwright-core").Page, room: number) => Promise<void>} */
const standsIn = (page, room) => page.locator("section:visible").getByLabel(`Room ${room}, you are here`).waitFor();

scenario("a game is won by clicking, and nothing hidden is drawn", async (page) => {
  await type(page, "wumpus seed=1 dice=c");
  await click(page, "Room 12");
  await standsIn(page, 12);
  assert.equal(await page.locator("#panel .mark.solid").count(), 0);
  await click(page, "Shoot");
  await click(page, "Room 13, visited, stench");
  await click(page, "Room 14");
  await click(page, "Fire");
  await sees(page, "Session 1 ended: won");
});

scenario("the grid and the robot follow clicks and keys", async (page) => {
  await click(page, /^Navigate/);
  await click(page, "Square 45");
  await page.getByLabel("Square 45, blocked").waitFor();
  await click(page, "Done");
  await page.getByLabel("Facing").waitFor();
  await page.getByLabel("Square 54", { exact: true }).focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await sees(page, "That move is not legal.");
  await click(page, "Lobby");
  await click(page, /^Random walk/);
  await click(page, "(3,0)");
  await page.getByLabel("(1,0), robot").waitFor();
  await type(page, "up");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.getByLabel("(1,2), robot").waitFor();
});

scenario("a game comes back after a reload and after a crash, undo and all", async (page, server) => {
  await logIn(page, server.enrol("Ada Quill"));
  await type(page, "wumpus seed=1 dice=c");
  await click(page, "Room 12");
  await standsIn(page, 12);
  await page.reload();
  await standsIn(page, 12);

  await server.kill();
  await page.getByText("Reconnecting").waitFor();
  await server.start();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await click(page, "Undo");
  await standsIn(page, 13);
});

scenario("a page does not take a session back by itself", async (page, server) => {
  const code = server.enrol("Ada Quill");
  await logIn(page, code);
  await type(page, "wumpus seed=1 dice=c");
  await standsIn(page, 13);
  await page.goto("about:blank");
  const telnet = await server.telnet();
  await telnet(`/login ${code}`, "/resume");

  await visit(page, server.url);
  await page.getByText("Session 1 is open on another connection.").waitFor();
  assert.equal((await telnet("m 12")).state.room, 12);
  await click(page, "Move it here");
  await standsIn(page, 12);
});

scenario("logging out forgets the code, which is never shown", async (page, server) => {
  const code = server.enrol("Ada Quill");
  await logIn(page, code);
  assert.ok(!(await page.content()).includes(code));
  await click(page, "Log out");
  await page.getByLabel("Login code").waitFor();
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

scenario("a telnet player appears on the board as text, and can be watched", async (page, server) => {
  await logIn(page, server.enrol("Staff", "--staff"));
  await page.getByRole("link", { name: "Board" }).click();
  await page.getByText("Present: 0").waitFor();
  const telnet = await server.telnet();
  await telnet(`/login ${server.enrol(MARKUP)}`, "wumpus seed=1 dice=c", `/hand ${MARKUP}`);
  await page.getByRole("cell", { name: `hand ${MARKUP}` }).waitFor();
  await click(page, `Watch ${MARKUP}`);
  await standsIn(page, 13);
  await telnet("m 12", `/say ${MARKUP}`);
  await standsIn(page, 12);
  await sees(page, `says: ${MARKUP}`);
  assert.equal(await page.locator("main img, main b").count(), 0);
});

scenario("a replay has its own address, and can be scrubbed", async (page, server) => {
  const code = server.enrol("Ada Quill");
  const telnet = await server.telnet();
  await telnet(`/login ${code}`, "wumpus seed=1 dice=c", "m 12", ...Array(60).fill("p"), "m 3", "s 2 4 14");
  await visit(page, `${server.url}/replay/1`);
  await page.getByText("You have no session 1.").waitFor();
  await logIn(page, code);
  await page.locator("#replay").getByLabel("Room 14, wumpus").waitFor();

  await page.getByRole("slider").fill("63");
  await page.locator("#explanation").getByText("needless risk").waitFor();
  await page.locator("#transcript .current").getByText("You win!").waitFor();
  await click(page, "Step back");
  await page.locator("#explanation").getByText("safe", { exact: true }).waitFor();
  await page.getByRole("slider").press("Home");
  await standsIn(page, 13);
  await click(page, "Play");
  await standsIn(page, 12);

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await type(page, "walk");
  await sees(page, "Session 2 ended");
});

scenario("the projector shows progress and a race, with no names and no login", async (page, server) => {
  const telnet = await server.telnet();
  const { state } = await telnet(`/login ${server.enrol("Ada Quill")}`, "/start walk", "/race", "/go");
  await page.goto(`${server.url}/projector`);
  await page.getByText("0 finished, 1 working").waitFor();
  await page.getByRole("cell", { name: state.player }).waitFor();
  assert.equal(await page.locator("#url").textContent(), server.url);
  assert.ok(!(await page.content()).includes("Quill"));
});
