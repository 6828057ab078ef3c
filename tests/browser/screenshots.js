// Photographs every view at each size: node screenshots.js FOLDER [dark]

import { join } from "node:path";
import { Tab, launchChromium } from "./support/browser.js";
import { Proxy } from "./support/proxy.js";
import { Server } from "./support/server.js";
import { PROJECTORS, SCREENS, prepareTour, tour } from "./support/tour.js";

const [folder = ".", colorScheme = "light"] = process.argv.slice(2);
const server = new Server();
prepareTour(server);
const proxy = await new Proxy(await server.start()).start();
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: SCREENS.desktop, colorScheme, reducedMotion: "reduce" });
  page.on("pageerror", console.error);
  await tour(await new Tab(page, proxy.url).visit(), server, async (view) => {
    for (const [name, size] of Object.entries(view === "projector" ? PROJECTORS : SCREENS)) {
      await page.setViewportSize(size);
      await page.screenshot({ path: join(folder, `${view}-${name}.png`) });
    }
  });
} finally {
  await browser.close();
  proxy.stop();
  await server.remove();
}
