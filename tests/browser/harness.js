// Starts the real server and a real Chromium, both on this machine alone.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const WUMPD = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/wumpd");

/** Uses $CHROMIUM, or else the first one on the path. */
export function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((it) => join(it, name)));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? installed.find(existsSync) });
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "wumpd-"));
  port = "0";
  webPort = "0";

  constructor() {
    writeFileSync(join(this.folder, "lab.toml"), this.run("lab", "init"));
  }

  /** @param {string[]} args */
  run(...args) {
    return execFileSync(WUMPD, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** Adds someone to the class list, and returns their code. @param {string[]} args */
  enrol(...args) {
    return this.run("roster", "add", ...args).trim().split(",").at(-1);
  }

  /** A second start takes the same ports. */
  async start() {
    const args = ["--lab", "lab.toml", "--port", this.port, "--web-port", this.webPort];
    this.process = spawn(WUMPD, args, { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    const banner = String(await once(this.process.stdout, "data", { signal: AbortSignal.timeout(20_000) }));
    this.port = /telnet \S+ (\d+)/.exec(banner)[1];
    [this.url, this.webPort] = /http:\/\/[\d.]+:(\d+)/.exec(banner);
    return this;
  }

  async kill() {
    this.process.kill("SIGKILL");
    await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** A player on the telnet port. Returns a function that types lines and gives the last reply. */
  async telnet() {
    const socket = connect(Number(this.port), "127.0.0.1").on("error", () => {});
    const lines = createInterface(socket).on("error", () => {})[Symbol.asyncIterator]();
    /** @param {string[]} commands */
    const type = async (...commands) => {
      let reply;
      for (const command of commands) {
        socket.write(`${command}\r\n`);
        do reply = (await lines.next()).value;
        while (!reply.startsWith('{"type":"reply"'));
      }
      return JSON.parse(reply);
    };
    await type("/json");
    return type;
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} line
 */
export async function type(page, line) {
  await page.getByLabel("Command").fill(line);
  await page.keyboard.press("Enter");
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} code
 */
export async function logIn(page, code) {
  await page.getByLabel("Login code").fill(code);
  await page.getByRole("button", { name: "Log in" }).click();
  await page.getByRole("button", { name: "Log out" }).waitFor();
}

/**
 * Waits until the page is connected.
 * @param {import("playwright-core").Page} page
 * @param {string} url
 */
export async function visit(page, url) {
  await page.goto(url);
  await page.locator("#player:not(:empty)").waitFor({ state: "attached" });
}
