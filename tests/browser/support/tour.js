// Stages a small class, and goes through every view: as a guest, a student and staff.

import { CAVE, PROGRAMS } from "./server.js";

/** @import { Tab } from "./browser.js" */

export const SCREENS = {
  desktop: { width: 1280, height: 760 },
  phone: { width: 375, height: 620 },
  sideways: { width: 667, height: 340 },
};
export const PROJECTORS = { small: { width: 1024, height: 768 }, large: { width: 1920, height: 1080 } };

const NAMES = [
  "Maximiliane Featherstonehaugh-Cholmondeley",
  "Wei Tan",
  "Omar Haddad",
  "Ines Duarte",
  "Kofi Mensah",
  "Mira Novak",
  "Wei Tan",
  "Ada Quill",
];

/** Gives the lab a program, and a closing time, so that an attempt has a clock. @param {import("./server.js").Server} server */
export function prepareTour(server) {
  server.listSections();
  server.addProgram();
}

/**
 * @param {Tab} tab A guest's, in the lobby.
 * @param {import("./server.js").Server} server
 * @param {(view: string) => Promise<void>} look
 */
export async function tour(tab, server, look) {
  /** @type {(view: string, sign: string | RegExp, within?: string) => Promise<void>} */
  const stop = async (view, sign, within = "body") => {
    await tab.sees(sign, within);
    await look(view);
    await tab.page.setViewportSize(SCREENS.desktop);
  };
  const staffCode = server.enrol("Professor Bartholomew Hale-Winterbottom", "--staff");
  const staff = await server.telnet(`/login ${staffCode}`, CAVE, "m 12", "m 3", "m 12", "m 11", "m 19", "m 18");
  const codes = NAMES.map((name, index) => server.enrolIn(name, "Mon", "--id", `10${index}`));
  const students = [];
  for (const [index, code] of codes.slice(1).entries()) {
    const answers = Array((index + 6) % 7).fill("illegal");
    students.push(await server.telnet(`/login ${code}`, "/start navigate", ...answers, "/start walk", "1 1 walking"));
  }
  const host = await server.telnet("/name a_very_long_handle_x", "/race", "walk step");
  await students[2]("/hand Is Up plus or minus? The handout seems to say both.");
  await students[5](...Array(5).fill("what"));

  await stop("lobby", "a_very_long_handle_x's race");
  await tab.type(CAVE, "m 12", "m 3", "m 2", "m 1", "m 8");
  await stop("wumpus", "rustling", ".clues");
  await tab.click("Hint");
  await stop("dialog", "counts as practice");
  await tab.click("Cancel");
  await tab.type("s 2 9 10");
  await host("/leave");
  await server.telnet("/name mira", "/say Won in 9 turns, and no guess!", "/say Anyone up for a race?");
  await tab.click(/^Chat/);
  await tab.fill({ "Message to everyone": "In a minute, I have lost my arrow." });
  await tab.click("Say");
  await stop("chat", "You say");
  await tab.click("Transcript");
  await tab.type("/lobby", CAVE, "m 20", "m 16");
  await stop("ended-pit", "meant a pit");
  await tab.type(CAVE, "m 12", "s 2 13 14");
  await stop("ended-won", "clues");
  await tab.type("navigate", "11 12 13 45 46 78 0", "55 south left", "left");
  await stop("navigate", "Not legal");
  await tab.type("/lobby", "walk step", "up", "up", "left", "left", "down", "left", "left", "u");
  await stop("walk", "Popped");
  await tab.type("/lobby");
  await tab.logIn(codes[0]);
  await stop("lab", "Total:");
  await tab.follow("Hand in prog6");
  await stop("handin", "How it is marked");
  await tab.handIn(PROGRAMS.buggy);
  await tab.isMarked("points");
  await stop("submission", "Likely cause");
  await tab.follow("Play");
  await tab.click("Start navigate", /^Square 34\b/);
  await stop("quiz-navigate", "Your answer is");
  await tab.click("Lobby", "Start walk", "(2,1)", "Walking", "Raise hand");
  await stop("quiz-walk", "Your hand is up");
  await tab.click("Lower hand", "Lobby", "Start undo");
  await stop("quiz-undo", "Fill in");
  await tab.click("Lobby", "Start wumpus");
  await staff("/race class section Mon");
  await stop("hunt", "invited");
  for (const student of students) await student("/join");
  await tab.click("Lobby", "Join");
  await stop("race-waiting", "8 racers waiting");
  await staff("/go");
  await tab.sees("0 of 8 finished");
  for (const student of students.slice(0, 4)) await student(`m ${(await student("/ping")).state.exits[0]}`);
  for (const student of students.slice(5)) await student("/leave");
  await stop("race", "2 gave up");

  await tab.click("Log out", "Dismiss");
  await tab.logIn(staffCode);
  await tab.follow("Board");
  await stop("board", "missed it");
  await tab.follow("Timetable");
  await tab.fill({ Section: "Mon", Change: "Extend for one student", Student: "wei" });
  await stop("timetable", "Which student?");
  await tab.follow("Board");
  await tab.click("Watch Ines Duarte");
  await stop("watching", "Is Up plus", "#panel");
  await students[2]("/hand down");
  await tab.follow("Replays");
  await stop("sessions", "Show older");
  await tab.visit("replay/1?line=6");
  await stop("replay", "needless risk", "#explanation");
  await tab.visit("replay/3?line=1");
  await stop("replay-quiz", "Answer given");
  await tab.page.goto(`${tab.root}projector`);
  await stop("projector", "under way");
  await tab.page.goto(`${tab.root}guide`);
  await stop("guide", "Read your report");
  await tab.page.goto(`${tab.root}no/such/page`);
  await stop("missing", "no such page");
  await tab.page.goto(`file://${server.write("replay.html", server.run("export", "1", "--format", "html"))}`);
  await stop("exported", "Line 0 of 6");
}
