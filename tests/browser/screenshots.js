// Stages a small class and photographs every view: node screenshots.js FOLDER

import { join } from "node:path";
import { Server, launchChromium, logIn, type, visit } from "./harness.js";

const folder = process.argv[2] ?? ".";
const server = await new Server().start();
const browser = await launchChromium();

const staffCode = server.enrol("Staff", "--staff");
const staff = await server.telnet();
await staff(`/login ${staffCode}`, "wumpus seed=1 dice=c", "m 12", "m 3", "m 12", "m 11", "m 19", "m 18", "/race class");
const students = [];
for (let number = 1; number <= 12; number++) {
  const student = await server.telnet();
  await student(`/login ${server.enrol(`Student ${number}`)}`, "/start navigate", ...Array(number % 7).fill("illegal"));
  await student(number % 2 ? "/join" : "/start walk");
  students.push(student);
}
await students[3]("/hand Is Up plus or minus?");
await students[7](...Array(5).fill("what"));
await staff("/go");

for (const [name, options] of Object.entries({
  light: { viewport: { width: 1280, height: 760 } },
  dark: { viewport: { width: 1280, height: 760 }, colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true },
})) {
  const page = await browser.newPage(options);
  /** @type {(view: string, sign: string) => Promise<void>} */
  const shoot = async (view, sign) => {
    await page.locator("main").getByText(sign).locator("visible=true").first().waitFor();
    await page.screenshot({ path: join(folder, `${view}-${name}.png`) });
  };
  /** @param {string[]} lines */
  const typeAll = async (...lines) => {
    for (const line of lines) await type(page, line);
  };
  await visit(page, server.url);
  await shoot("lobby", "Choose a game");
  await typeAll("wumpus seed=1 dice=c", "m 12", "m 3", "m 2", "m 1", "m 8", "hint");
  await shoot("wumpus", "Hint:");
  await typeAll("/lobby", "navigate", "11 12 13 45 46 78 0", "55 south left", "left", "why");
  await shoot("navigate", "which is blocked");
  await typeAll("/lobby", "walk step", "up", "up", "left", "left", "down", "left");
  await shoot("walk", "Left (-3,1)");
  await type(page, "/lobby");
  await logIn(page, staffCode);
  await shoot("lab", "Start wumpus");
  await visit(page, `${server.url}/board`);
  await shoot("board", "Student 12");
  await visit(page, `${server.url}/replay`);
  await shoot("sessions", "Show older");
  await visit(page, `${server.url}/replay/1`);
  await page.getByRole("slider").fill("6");
  await shoot("replay", "6 / 6");
  await page.goto(`${server.url}/projector`);
  await shoot("projector", "under way");
}
await browser.close();
await server.remove();
