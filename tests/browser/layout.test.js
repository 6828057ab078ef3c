// Every view, on every size of screen, in both themes, and with only what the oldest supported browsers have.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { ROOT } from "./support/server.js";
import { PROJECTORS, SCREENS, prepareTour, tour } from "./support/tour.js";

const require = createRequire(import.meta.url);
const axe = require("axe-core");
const compatibility = require("@mdn/browser-compat-data");

closeBrowserAtEnd();

/** docs/page.md promises these. */
const OLDEST = { safari: 15.4, chrome: 108, firefox: 115 };
const UPRIGHT = [320, 360, 375, 390, 430, 480, 540, 640, 768, 959].map((width) => ({
  width,
  height: Math.round(1.7 * width),
}));
const SIZES = [
  ...UPRIGHT,
  { width: 568, height: 320 },
  SCREENS.sideways,
  { width: 844, height: 390 },
  { width: 960, height: 600 },
  SCREENS.desktop,
];

/** Whether one of the oldest browsers lacks a feature, going by its entry in MDN's data. */
function isTooNew(entry) {
  return Object.entries(OLDEST).some(([browser, oldest]) => {
    const ways = [entry?.__compat?.support[browser] ?? { version_added: "0" }].flat();
    return !ways.some(
      ({ version_added: since, flags }) => !flags && parseFloat(String(since).replace("≤", "")) <= oldest,
    );
  });
}

/** Like `[["AbortSignal", "timeout_static"], ["Array", "toSorted"]]`. */
const NEWER_MEMBERS = Object.entries({ ...compatibility.api, ...compatibility.javascript.builtins }).flatMap(
  ([owner, members]) =>
    Object.keys(members)
      .filter((name) => isTooNew(members[name]))
      .map((name) => [owner, name]),
);

/** Runs in the page, and notes each newer method that the page's own scripts call. */
function watchForNewer(members) {
  window.newerCalls = [];
  for (const [owner, key] of members) {
    const name = key.replace(/_static$/, "");
    // MDN marks only some statics, and `Response.json` has both kinds.
    for (const holder of name === key ? [window[owner], window[owner]?.prototype] : [window[owner]]) {
      const { value: method, writable } = (holder && Object.getOwnPropertyDescriptor(holder, name)) ?? {};
      if (typeof method !== "function" || !writable) continue;
      holder[name] = new Proxy(method, {
        apply(...call) {
          if (/http|blob/.test(new Error().stack.split("\n")[2])) window.newerCalls.push(`${owner}.${name}`);
          return Reflect.apply(...call);
        },
      });
    }
  }
}

/** Runs in the page, and lists what is too small, too wide, cut off or out of sight. @param {boolean} mustFit */
async function faults(mustFit) {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const found = [];
  const root = document.documentElement;
  const main = document.querySelector("main");
  const boxOf = (/** @type {string} */ selector) => document.querySelector(selector)?.getBoundingClientRect();
  main.scrollTo(0, 0);
  if (root.scrollWidth > innerWidth || main.scrollWidth > main.clientWidth) found.push("the page scrolls sideways");
  if (mustFit && root.scrollHeight > innerHeight) found.push("the page scrolls");
  if (boxOf("header")?.height > 56) found.push("the header has more than one line");
  if (boxOf("#player")?.width < 40) found.push("the name has no room");
  for (const element of document.querySelectorAll("body *")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    // A table's head is hidden on a phone, a long name is shortened, and columns of text scroll.
    if (!hasText || !element.checkVisibility() || element.closest("thead, option, #player, .text .columns, .code"))
      continue;
    const pixels = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    const box = element.getBoundingClientRect();
    const card = (element.closest(".card") ?? root).getBoundingClientRect();
    if (pixels < 11.95) found.push(`"${element.textContent}" is ${pixels} px`);
    if (box.left < card.left - 1 || box.right > card.right + 1 || (mustFit && box.bottom > card.bottom))
      found.push(`"${element.textContent}" is cut off`);
    if (box.width < 3 * pixels && box.height > 4 * pixels && !element.closest("td"))
      found.push(`"${element.textContent}" is a column`);
  }
  const sight = main.getBoundingClientRect();
  for (const selector of [".lead", ".stage .clock"]) {
    if (boxOf(selector)?.bottom > sight.bottom) found.push(`${selector} is out of sight`);
  }
  if (innerHeight >= 600 && !boxOf(".notice") && boxOf(".controls")?.bottom > sight.bottom)
    found.push("the buttons are out of sight");
  for (const notice of document.querySelectorAll("#notices:not(:empty)")) {
    const a = notice.getBoundingClientRect();
    for (const b of [boxOf("#panel"), boxOf("#race"), boxOf(".terminal"), boxOf(".page")].filter(Boolean)) {
      if (
        a.left < b.right &&
        b.left < a.right &&
        a.top < Math.min(b.bottom, sight.bottom) - 1 &&
        b.top < a.bottom &&
        b.top < sight.bottom
      )
        found.push("a notice covers something");
    }
  }
  if (innerWidth >= 1280 && boxOf(".panel")?.width < 2 * boxOf(".terminal")?.width) found.push("the board is small");
  if (boxOf(".slider input")?.width < 100) found.push("the slider is narrow");
  return found.slice(0, 3);
}

/** Runs in the page, after axe-core. It does not look at drawings, so the tunnels are measured here. */
async function barriers() {
  const { violations } = await window.axe.run({ resultTypes: ["violations"] });
  const found = violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
  const { Color, getContrast } = window.axe.commons.color;
  for (const tunnel of document.querySelectorAll(".tunnel")) {
    const colours = [getComputedStyle(tunnel).stroke, getComputedStyle(tunnel.closest(".figure")).backgroundColor];
    if (getContrast(...colours.map((text) => new Color().parseString(text))) < 3)
      return [...found, "a tunnel is faint"];
  }
  return found;
}

scenario(
  "every view fits every screen, passes axe-core in both themes, and calls nothing too new",
  async ({ tab, server }) => {
    const { page } = tab;
    const found = [];
    await page.addInitScript(watchForNewer, NEWER_MEMBERS);
    await tab.reload();
    await tour(tab, server, async (view) => {
      for (const size of view === "projector" ? Object.values(PROJECTORS) : SIZES) {
        await page.setViewportSize(size);
        for (const fault of await page.evaluate(faults, view === "projector"))
          found.push(`${view}, ${size.width}x${size.height}: ${fault}`);
      }
      if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
      for (const [colorScheme, size] of Object.entries({ dark: SCREENS.phone, light: SCREENS.desktop })) {
        await page.setViewportSize(size);
        await page.emulateMedia({ colorScheme });
        for (const barrier of await page.evaluate(barriers)) found.push(`${view}, ${colorScheme}: ${barrier}`);
      }
      for (const call of new Set(await page.evaluate(() => window.newerCalls.splice(0))))
        found.push(`${view}: calls ${call}`);
    });
    assert.ok(found.length === 0, found.join("\n"));
  },
  { prepare: prepareTour, device: { reducedMotion: "reduce" }, timeout: 900_000 },
);

test("the styles use nothing too new, and hover only where there is a pointer", () => {
  const { properties, selectors, types, "at-rules": atRules } = compatibility.css;
  const folder = join(ROOT, "src/web/assets/style");
  const styles = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const text = styles.join("").replace(/\/\*[^]*?\*\//g, "");
  const kinds = [
    [/[{;] ([a-z][a-z-]*):/g, (name) => properties[name]],
    [/:([a-z][a-z-]+)/g, (name) => selectors[name]],
    [/@([a-z-]+)/g, (name) => atRules[name]],
    [/ ([a-z-]+)\(/g, (name) => types[name] ?? types.color[name]],
    [/\d(cq[a-z]+)/g, () => types.length.container_query_length_units],
  ];
  const used = kinds.flatMap(([pattern, entryOf]) =>
    [...text.matchAll(pattern)].map(([, name]) => [name, entryOf(name)]),
  );
  assert.ok(used.filter(([, entry]) => entry).length > 500);
  assert.deepEqual([...new Set(used.filter(([, entry]) => isTooNew(entry)).map(([name]) => name))], []);
  assert.doesNotMatch(text.replace(/@media \(hover: hover\) {[^]*?\n}/g, ""), /:hover/);
});
