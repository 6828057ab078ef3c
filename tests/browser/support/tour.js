// Stages a small class, and goes through every view.

import { CAVE } from "./server.js";

/** @import { Tab } from "./browser.js" */

export const SCREENS = {
  desktop: { width: 1280, height: 760 },
  phone: { width: 360, height: 640 },
  sideways: { width: 640, height: 360 },
};
export const PROJECTORS = { small: { width: 1024, height: 768 }, large: { width: 1920, height: 1080 } };

const NAMES = [
  "Ada Quill",
  "Wei Tan",
  "Omar Haddad",
  "Ines Duarte",
  "Kofi Mensah",
  "Mira Novak",
  "Jun Sato",
  "Lena Berg",
  "Ravi Iyer",
  "Maximiliane Featherstonehaugh",
];

/**
 * @param {Tab} tab A guest's, in the lobby.
 * @param {import("./server.js").Server} server
 * @param {(view: string, sizes: Record<string, {width: number, height: number}>) => Promise<void>} look
 */
export async function tour(tab, server, look) {
  /** @type {(view: string, sign: string | RegExp, sizes?: typeof PROJECTORS) => Promise<void>} */
  const stop = async (view, sign, sizes = SCREENS) => {
    await tab.sees(sign, "main");
    await look(view, sizes);
    await tab.page.setViewportSize(SCREENS.desktop);
  };
  const staffCode = server.enrol("Prof Hale", "--staff");
  const staff = await server.telnet(
    `/login ${staffCode}`,
    CAVE,
    "m 12",
    "m 3",
    "m 12",
    "m 11",
    "m 19",
    "m 18",
    "/close walk",
    "/extend walk 40",
  );
  const codes = NAMES.map((name) => server.enrol(name));
  const students = [];
  for (const [index, code] of codes.slice(1).entries()) {
    students.push(
      await server.telnet(
        `/login ${code}`,
        "/start navigate",
        ...Array((index + 6) % 7).fill("illegal"),
        "/start walk",
        "1 1 walking",
      ),
    );
  }
  await students[2]("/hand Is Up plus or minus? The handout seems to say both.");
  await students[5](...Array(5).fill("what"));

  await stop("lobby", "Choose a game");
  await tab.type(CAVE, "m 12", "m 3", "m 2", "m 1", "m 8", "hint");
  await stop("wumpus", "Hint:");
  await tab.type("/lobby", "navigate", "11 12 13 45 46 78 0", "55 south left", "left");
  await stop("navigate", "Not legal");
  await tab.type("/lobby", "walk step", "up", "up", "left", "left", "down", "left", "left", "u");
  await stop("walk", "Popped");
  await tab.type("left", "left");
  await stop("ended", "Replay it");
  await tab.click("Back to the lobby");
  await tab.logIn(codes[0]);
  await stop("lab", "Total:");
  await tab.click("Start navigate", /^Square 34\b/);
  await stop("quiz-navigate", "Your answer is");
  await tab.click("Lobby", "Start walk", "(2,1)", "Walking", "Raise hand");
  await stop("quiz-walk", "Your hand is up");
  await tab.click("Lobby", "Start undo");
  await stop("quiz-undo", "Fill in");
  await staff("/race class");
  for (const student of students) await student("/join");
  await tab.type("/lobby", "/join");
  await stop("race-waiting", "10 racers waiting");
  await staff("/go");
  await tab.sees("0 of 10 finished");
  for (const student of students.slice(0, 4)) await student(`m ${(await student("/ping")).state.exits[0]}`);
  for (const student of students.slice(6)) await student("/leave");
  await stop("race", "3 of 10 finished");

  await tab.click("Log out", "Dismiss");
  await tab.logIn(staffCode);
  await tab.follow("Board");
  await stop("board", "missed it");
  await tab.follow("Timetable");
  await tab.page.getByLabel("Change", { exact: true }).selectOption("Extend for one student");
  await stop("timetable", "no limit");
  await tab.follow("Board");
  await tab.click("Watch Ines Duarte");
  await stop("watching", "Is Up plus");
  await tab.follow("Replays");
  await stop("sessions", "Show older");
  await tab.visit("replay/1?line=6");
  await stop("replay", "needless risk");
  await tab.visit("replay/3?line=1");
  await stop("replay-quiz", "Answer given");
  await tab.page.goto(`${tab.root}projector`);
  await stop("projector", "under way", PROJECTORS);
}
