// Runs tests in a real Chromium, and acts on the page as a person would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Proxy } from "./proxy.js";
import { Server } from "./server.js";

/** @import { Browser, BrowserContext, Page } from "playwright-core" */

/** Generous, since it costs nothing unless a test fails. */
export const PATIENCE_MS = 30_000;
export const PHONE = { viewport: { width: 375, height: 620 }, hasTouch: true, isMobile: true };
export const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

/** The first of these programs that is on the path. @param {string[]} names */
export function installed(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Playwright turns its background networking, updates and telemetry off. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? installed("chromium", "chromium-browser", "google-chrome"),
  });

export class Tab {
  /** @type {(page: Page, root: string) => void} */
  constructor(page, root) {
    this.page = page;
    this.root = root;
  }

  /** Waits until the page is connected, and every line has had its reply. */
  async settled() {
    await this.page.locator('#link[data-link="online"]').waitFor({ state: "attached" });
    return this;
  }

  async visit(path = "") {
    await this.page.goto(this.root + path);
    return this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** @param {string[]} lines */
  async type(...lines) {
    for (const line of lines) {
      await this.page.getByLabel("Command").fill(line);
      await this.page.keyboard.press("Enter");
    }
    await this.settled();
  }

  /** @param {string | RegExp} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {(string | RegExp)[]} names */
  async click(...names) {
    for (const name of names) {
      await this.button(name).click();
      await this.settled();
    }
  }

  /** @param {string} name */
  follow(name) {
    return this.page.getByRole("link", { name, exact: true }).click();
  }

  /** @param {string} code */
  async logIn(code) {
    await this.enterCode(code);
    await this.button("Log out").waitFor();
  }

  /** @param {string} code */
  async enterCode(code) {
    // A narrow screen keeps the form folded away.
    if (!(await this.page.getByLabel("Login code").isVisible())) await this.click("Log in");
    await this.page.getByLabel("Login code").fill(code);
    await this.click("Log in");
  }

  /** Fills in fields and menus, by their labels. @param {Record<string, string>} values */
  async fill(values) {
    for (const [label, value] of Object.entries(values)) {
      const field = this.page.getByLabel(label, { exact: true });
      const isMenu = await field.evaluate((element) => element.tagName === "SELECT");
      await (isMenu ? field.selectOption(value) : field.fill(value));
    }
  }

  /** Picks a file with this text, and hands it in. @type {(text: string, name?: string) => Promise<void>} */
  async handIn(text, name = "wumpus.cpp") {
    await this.page
      .getByLabel("Choose your files")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    await this.click("Hand in 1 file");
  }

  /** Waits for a submission's result, which takes a compiler and some thousand runs. @param {string | RegExp} result */
  async isMarked(result) {
    const shown = this.page.locator("#result").filter({ hasNotText: /queue|Being checked|Waiting/ });
    assert.match(await shown.textContent({ timeout: 10 * PATIENCE_MS }), new RegExp(result));
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  /** Waits until nothing matches. @param {string} selector */
  lacks(selector) {
    return this.page.locator(selector).first().waitFor({ state: "detached" });
  }

  /** Waits until all of an element is on the screen, and nothing covers it. @param {string} selector */
  async hasInView(selector) {
    const isInView = (/** @type {string} */ selector) => {
      const element = document.querySelector(selector);
      const box = element?.getBoundingClientRect();
      const shows = (/** @type {number} */ y) => element.contains(document.elementFromPoint(box.x + box.width / 2, y));
      return box?.height > 0 && shows(box.top + 2) && shows(box.bottom - 2);
    };
    // Playwright's own wait would be stopped by the page's security policy.
    for (const until = Date.now() + PATIENCE_MS; !(await this.page.evaluate(isInView, selector));) {
      assert.ok(Date.now() < until, `${selector} is not in view`);
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  /** @type {(text: string | RegExp, within?: string) => Promise<void>} */
  sees(text, within = "body") {
    return this.page.locator(within).getByText(text).locator("visible=true").first().waitFor();
  }

  /** @param {string | RegExp} text */
  isTold(text) {
    return this.sees(text, "#notices");
  }

  /** @param {string | RegExp} label */
  draws(label) {
    return this.page.getByLabel(label).first().waitFor();
  }

  /** @param {number} room */
  standsIn(room) {
    return this.draws(`Room ${room}, you are here`);
  }

  /** The undo list, in the words of `/history`. */
  async undoList() {
    const items = await this.page.locator(".undo-list li").allTextContents();
    return items.join(" -> ");
  }
}

/** @type {Promise<Browser> | undefined} */
let browser;

/** Call this once in each file of tests. */
export const closeBrowserAtEnd = () => after(async () => (await browser)?.close());

/**
 * @typedef {object} Scene
 * @property {Tab} tab Open at the lobby, as a guest.
 * @property {Server} server
 * @property {Proxy} proxy
 * @property {BrowserContext} profile
 * @property {(path?: string, profile?: BrowserContext) => Promise<Tab>} newTab
 */

/**
 * Gives a test its own server, proxy and browser profile. It fails on any error in a script, any
 * breach of the security policy, and any request outside the proxy's sub-path.
 * @param {string} name
 * @param {(scene: Scene) => Promise<void>} body
 * @param {{prepare?: (server: Server) => void, hasTls?: boolean, device?: object, timeout?: number}} options
 */
export function scenario(name, body, { prepare, hasTls, device, timeout = 240_000 } = {}) {
  test(name, { timeout }, async (context) => {
    const server = new Server();
    context.after(() => server.remove());
    prepare?.(server);
    const proxy = await new Proxy(await server.start(), hasTls).start();
    context.after(() => proxy.stop());
    const profile = await (await (browser ??= launchChromium())).newContext({ ignoreHTTPSErrors: hasTls, ...device });
    context.after(() => profile.close());
    const errors = [];
    const newTab = async (path = "", within = profile) => {
      const page = await within.newPage();
      page.setDefaultTimeout(PATIENCE_MS);
      page.on("pageerror", (error) => errors.push(error.stack));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      return new Tab(page, proxy.url).visit(path);
    };
    try {
      await body({ tab: await newTab(), server, proxy, profile, newTab });
    } finally {
      // Chromium itself reports each refused request, and each try at a link that a test has cut.
      assert.deepEqual(
        errors.filter((error) => !/^(WebSocket (connection|is already)|Failed to load resource)/.test(error)),
        [],
      );
    }
    assert.deepEqual(proxy.strays, []);
  });
}
