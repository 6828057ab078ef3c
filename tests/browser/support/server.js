// The real server, on this machine alone, with the template's lab.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const WUMPD = process.env.WUMPD ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/wumpd");

/** The player starts in room 13, with the Wumpus in 14, bats in 4 and 7, and pits in 16 and 18. */
export const CAVE = "wumpus seed=1 dice=c";

const RIGHT = readFileSync(join(ROOT, "tests/programs/wumpus.cpp"), "utf8");
/** A student's Wumpus, and the same with an undo that forgets where the Wumpus was. */
export const PROGRAMS = { right: RIGHT, buggy: RIGHT.replace(/\/\/ Compiled with -DBUG.*/, "#define BUG") };

/** A time for a lab file, this many seconds from now. @param {number} seconds */
export const timeIn = (seconds) => `${new Date(Date.now() + 1000 * seconds).toISOString().slice(0, 19)}+00:00`;

export class Server {
  folder = mkdtempSync(join(tmpdir(), "wumpd-"));
  port = "0";
  webPort = "0";
  labs = ["lab.toml"];
  /** @type {string[]} */
  flags = [];

  constructor() {
    // The template has a new id each time, and shuts guests out.
    const template = this.run("lab", "init");
    this.write("lab.toml", template.replace(/^id = .*/m, 'id = "lab-1"').replace(/^guests = \w+/m, "guests = true"));
  }

  /** @param {string[]} args */
  run(...args) {
    return execFileSync(WUMPD, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });
  }

  /** Returns the file's path. @type {(name: string, text: string) => string} */
  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** @type {(change: (text: string) => string, saveAs?: string) => void} */
  editLab(change, saveAs = "lab.toml") {
    this.write(saveAs, change(readFileSync(join(this.folder, "lab.toml"), "utf8")));
  }

  /** Adds someone to the class list, and returns their code. @param {string[]} args */
  enrol(...args) {
    return /\w{4}-\w{4}-\w{4}\s*$/.exec(this.run("roster", "add", ...args))[0].trim();
  }

  /** @type {(name: string, section: string, ...args: string[]) => string} */
  enrolIn(name, section, ...args) {
    return this.enrol(name, "--section", section, "--new-section", ...args);
  }

  /** Gives the lab a Monday section, which is open now, one that is over, and one that is still to come. */
  listSections() {
    const times = { Mon: [-1, 1], Past: [-50, -49], Thu: [70, 71] };
    const tables = Object.entries(times).map(
      ([name, hours]) =>
        `[[section]]\nname = "${name}"\nopens = "${timeIn(3600 * hours[0])}"\ncloses = "${timeIn(3600 * hours[1])}"\n\n`,
    );
    this.editLab((text) => text.replace(/^\[\[exercise\]\]/m, `${tables.join("")}$&`));
  }

  /** Adds an exercise for which a Wumpus program is handed in. */
  addProgram() {
    this.editLab(
      (text) =>
        `${text}\n[[exercise]]\nname = "prog6"\ngame = "wumpus"\nkind = "program"\npoints = 50\nattempts = 20\n`,
    );
  }

  /** A second start takes the same ports. */
  async start() {
    const args = [
      ...this.labs.flatMap((lab) => ["--lab", lab]),
      "--port",
      this.port,
      "--web-port",
      this.webPort,
      ...this.flags,
    ];
    this.process = spawn(WUMPD, args, { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    let banner = "";
    for await (const line of createInterface(this.process.stdout)) {
      banner += `${line}\n`;
      if (/telnet \S+ \d+/.test(banner) && /http:\/\/\S+/.test(banner)) break;
    }
    this.process.stdout.resume();
    this.port = /telnet \S+ (\d+)/.exec(banner)[1];
    [this.url, this.webPort] = /http:\/\/[\d.]+:(\d+)/.exec(banner);
    return this;
  }

  async kill() {
    if (this.process?.kill("SIGKILL")) await once(this.process, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  /**
   * A player on the telnet port. Returns a function that types lines and gives the last reply.
   * @param {string[]} opening
   */
  async telnet(...opening) {
    const socket = connect(Number(this.port), "127.0.0.1").on("error", () => {});
    const reader = createInterface(socket).on("error", () => {});
    const lines = reader[Symbol.asyncIterator]();
    /** @param {string[]} commands */
    const type = async (...commands) => {
      socket.write(commands.map((command) => `${command}\r\n`).join(""));
      let reply;
      for (let due = commands.length; due > 0;) {
        reply = (await lines.next()).value;
        if (reply.startsWith('{"type":"reply"')) due--;
      }
      return JSON.parse(reply);
    };
    await type("/json", ...opening);
    return type;
  }

  /** The lines that a session holds. @param {number} session */
  linesOf(session) {
    const entries = this.run("export", String(session))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    return entries.flatMap((entry) => entry.input ?? []);
  }
}
