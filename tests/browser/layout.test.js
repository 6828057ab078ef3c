// Every view, on every size of screen.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { tour } from "./support/tour.js";

closeBrowserAtEnd();

/** Runs in the page, and lists what is too small, too wide or cut off. @param {boolean} mustFit */
async function faults(mustFit) {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const found = [];
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  if (mustFit && root.scrollHeight > innerHeight) found.push("the page scrolls");
  for (const element of document.querySelectorAll("body *")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    // A legend's symbols are pictures, and a table's head is hidden on a phone.
    if (!hasText || !element.checkVisibility() || element.closest(".legend svg, thead, option")) continue;
    const pixels = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    const box = element.getBoundingClientRect();
    const card = (element.closest(".card") ?? root).getBoundingClientRect();
    if (pixels < 11.95) found.push(`"${element.textContent}" is ${pixels} px`);
    if (box.left < card.left - 1 || box.right > card.right + 1 || (mustFit && box.bottom > card.bottom))
      found.push(`"${element.textContent}" is cut off`);
  }
  const width = (/** @type {string} */ selector) => document.querySelector(selector)?.getBoundingClientRect().width;
  if (innerWidth < innerHeight && width(".figure > svg") < innerWidth - 2) found.push("the drawing is narrow");
  if (width(".slider input") < 160) found.push("the slider is narrow");
  return found.slice(0, 3);
}

scenario(
  "text is at least 12 px, drawings are wide, and nothing is cut off",
  async ({ tab, server }) => {
    const found = [];
    await tour(tab, server, async (view, sizes) => {
      for (const [name, size] of Object.entries(sizes)) {
        await tab.page.setViewportSize(size);
        for (const fault of await tab.page.evaluate(faults, view === "projector"))
          found.push(`${view}, ${name}: ${fault}`);
      }
    });
    assert.deepEqual(found, []);
  },
  { device: { reducedMotion: "reduce" } },
);
