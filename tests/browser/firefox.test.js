// The main paths in Debian's Firefox, which Playwright cannot drive.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS, installed } from "./support/browser.js";
import { Proxy } from "./support/proxy.js";
import { CAVE, Server } from "./support/server.js";

/** Puppeteer turns updates and telemetry off. With these, nothing but loopback is even looked up. */
const OFFLINE = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** @import { Page } from "puppeteer-core" */

/** @type {(page: Page, text: string) => Promise<unknown>} */
const sees = (page, text) =>
  page.waitForFunction((text) => document.body?.innerText.includes(text), { polling: 50 }, text);

/** @type {(page: Page, label: string) => Promise<void>} */
async function click(page, label) {
  await page.waitForSelector('#link[data-link="online"]');
  await (
    await page.waitForSelector(`::-p-xpath(//*[@aria-label="${label}" or (self::button or self::a) and .="${label}"])`)
  ).click();
}

test("a student logs in, answers, plays, replays and logs out in Firefox", { timeout: 240_000 }, async (context) => {
  const server = await new Server().start();
  context.after(() => server.remove());
  const proxy = await new Proxy(server).start();
  context.after(() => proxy.stop());
  const executablePath = process.env.FIREFOX ?? installed("firefox-esr", "firefox");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: OFFLINE,
    timeout: 120_000,
    defaultViewport: { width: 1280, height: 720 },
  });
  context.after(() => browser.close());
  const errors = [];
  const open = async (/** @type {string} */ url) => {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(url);
    return page;
  };

  const page = await open(proxy.url);
  await sees(page, "Choose a game");
  await page.type("#code", `${server.enrol("Ada Quill")}\n`);
  await click(page, "Start navigate");
  await click(page, "Illegal");
  await click(page, "Confirm");
  await sees(page, "Last answer");
  await page.reload();
  await sees(page, "Question 2 of 6");
  assert.deepEqual(server.linesOf(1), ["illegal"]);

  await click(page, "Lobby");
  await page.type("#command", `${CAVE}\n`);
  await click(page, "Room 20");
  await sees(page, "Pushed a new head");
  proxy.cut();
  await sees(page, "Reconnecting");
  await click(page, "Room 16");
  await click(page, "Replay");
  await click(page, "Next step");
  await sees(page, "forced guess");

  const other = await open(proxy.url);
  await sees(other, "Ada Quill");
  await click(other, "Log out");
  await page.bringToFront();
  await sees(page, "You were logged out in another tab");
  await sees(page, "Log in to see this replay");

  await page.goto(`${proxy.url}projector`);
  await sees(page, "0 finished");
  await page.goto(pathToFileURL(server.write("replay.html", server.run("export", "2", "--format", "html"))).href);
  await sees(page, "Undo list: 1 node");
  assert.deepEqual(errors, []);
});
