// A student who clicks at random, on a link that is slow, stalls and breaks. SEED picks the run.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = 220;
const QUIZZES = ["navigate", "walk"];

closeBrowserAtEnd();

/** Numbers from 0 to 1, by the generator of Park and Miller. @param {number} seed */
function dice(seed) {
  let state = seed * 7919;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Runs in the page. It reports what the screen says whenever Confirm or Fire is pressed. */
function reportConfirmations() {
  addEventListener(
    "pointerdown",
    ({ target }) => {
      if (!["Confirm", "Fire"].includes(target.textContent) || target.ariaDisabled === "true") return;
      const text = (selector) => document.querySelector(`#panel ${selector}`)?.textContent;
      window.confirmed({ title: text("h2"), progress: text("#progress"), hint: text(".hint") });
    },
    true,
  );
}

/** The line that a hint asks the student to confirm. @param {string} hint */
function lineIn(hint) {
  const rooms = hint.match(/\d+/g);
  if (hint.startsWith("Undo")) return "u";
  if (hint.startsWith("Move to")) return `m ${rooms[0]}`;
  return hint.startsWith("The arrow") ? `s ${rooms.length} ${rooms.join(" ")}` : /is (.*)\. Confirm/.exec(hint)[1];
}

scenario(
  `no graded session holds an answer that was not confirmed (seed ${SEED})`,
  async ({ tab, server, proxy }) => {
    const { page } = tab;
    const code = server.enrol("Ada Quill");
    const confirmed = [];
    await page.exposeFunction("confirmed", ({ title, progress, hint }) =>
      confirmed.push(`${title}, ${progress}: ${lineIn(hint)}`),
    );
    await page.addInitScript(reportConfirmations);
    const ada = await server.telnet(`/login ${code}`, "walk step", ...Array(100).fill("map"), "x");
    await tab.reload();
    await tab.logIn(code);

    const roll = dice(SEED);
    const anyOf = (list) => list[Math.floor(roll() * list.length)];
    /** Clicks where one of these is now, whatever is there by the time that the click lands. */
    const clickOn = async (selector) => {
      const clickCount = roll() < 0.3 ? 2 : 1;
      const point = await page.evaluate(
        ([selector, share]) => {
          const all = document.querySelectorAll(selector);
          const target = all[Math.floor(share * all.length)];
          target?.scrollIntoView({ block: "nearest" });
          const box = target?.getBoundingClientRect();
          return box && [box.x + box.width * (target.type === "range" ? share : 0.5), box.y + box.height / 2];
        },
        [selector, roll()],
      );
      if (point) await page.mouse.click(...point, { clickCount });
    };
    const answer = async () => {
      for (const selector of [".square, .point, .room.exit", ".controls [aria-pressed]", "#panel .primary"])
        await clickOn(selector);
    };
    const recover = async () => {
      proxy.resume();
      await tab.settled();
      await clickOn("nav a:first-child");
    };
    const steps = [
      ...Array(8).fill(answer),
      ...Array(4).fill(recover),
      () => clickOn("#panel :is(.rows, .heading, .controls) button, #panel [role=button]"),
      () => clickOn("#panel .heading button, .notice button, dialog button"),
      () => clickOn("nav a:nth-child(2)").then(() => clickOn("#session-list a")),
      () => clickOn("#session-list a, .slider input"),
      () => page.evaluate(() => navigation.canGoBack && history.back()),
      () => page.reload(),
      () => (proxy.delayMs = anyOf([0, 0, 30, 150])),
      () =>
        anyOf([() => proxy.cut(), () => proxy.cutBrowserSide(), () => proxy.stall([anyOf(["browser", "server"])])])(),
    ];
    // On a busy machine fewer clicks find their mark, so it takes more steps to give enough answers.
    for (let step = 0; step < STEPS || (confirmed.length < 15 && step < 4 * STEPS); step++) {
      // Going back can replace the document under a step.
      await Promise.resolve(anyOf(steps)()).catch((error) => assert.match(error.message, /navigat|aborted|detached/i));
    }
    await recover();

    const { sessions } = (await ada("/sessions")).events[0];
    const stored = sessions
      .filter(({ exercise }) => exercise)
      .flatMap(({ session, exercise }) =>
        server.linesOf(session).flatMap((line, index) => {
          const progress = QUIZZES.includes(exercise) ? `Question ${index + 1} of 6` : `Session ${session}`;
          // Rules is a button of the hunt, and no answer.
          return exercise === "wumpus" && line === "help" ? [] : `Exercise ${exercise}, ${progress}: ${line}`;
        }),
      );
    assert.ok(stored.length >= 5, `only ${stored.length} answers were given`);
    for (const line of stored) {
      assert.ok(confirmed.includes(line), `${line} was not confirmed`);
      confirmed.splice(confirmed.indexOf(line), 1);
    }
  },
  {
    prepare: (server) =>
      server.editLab((text) =>
        text
          .replace(/\[\[exercise\]\]\nname = "undo"[^]*/, "")
          .replace("free_play = false", "free_play = true")
          .replace(/^attempts = \d/gm, "attempts = 6"),
      ),
  },
);
