// Stands between the browser and the server as bad Wi-Fi does, and serves the site under a sub-path.

import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { extname, join } from "node:path";
import { ROOT } from "./server.js";

const PREFIX = "/course/wumpd";
const TYPES = { ".js": "text/javascript", ".css": "text/css" };

/** A throwaway key and certificate, in one text. */
function selfSigned() {
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -";
  return execFileSync("openssl", args.split(" "), { stdio: "pipe" });
}

export class Proxy {
  /** Each way, for the WebSocket and for `/api`. */
  delayMs = 0;
  /** While it is set, new WebSockets are refused. */
  isDown = false;
  /** What the browser asked for outside the sub-path. @type {string[]} */
  strays = [];
  /** @type {Set<{browser: import("node:net").Socket, server: import("node:net").Socket, stalled: string[]}>} */
  #links = new Set();
  #stalls = new EventEmitter();
  #target;
  #front;
  #scheme;

  /** @param {import("./server.js").Server} target */
  constructor(target, hasTls = false) {
    const pem = hasTls && selfSigned();
    this.#target = target;
    this.#scheme = hasTls ? "https" : "http";
    this.#front = pem ? https.createServer({ key: pem, cert: pem }) : http.createServer();
    this.#front.on("request", (request, response) => this.#forward(request, response));
    this.#front.on("upgrade", (request, socket) => this.#tunnel(request, socket));
  }

  async start() {
    await once(this.#front.listen(0, "127.0.0.1"), "listening");
    this.url = `${this.#scheme}://127.0.0.1:${this.#front.address().port}${PREFIX}/`;
    return this;
  }

  stop() {
    this.cut();
    this.#front.close();
    this.#front.closeAllConnections();
  }

  /** Breaks every WebSocket, so that both ends know. */
  cut() {
    for (const { browser, server } of this.#links) [browser, server].forEach((socket) => socket.destroy());
    this.#links.clear();
  }

  /** Breaks every WebSocket, and leaves the server believing in it. */
  cutBrowserSide() {
    this.stall();
    for (const { browser } of this.#links) browser.destroy();
  }

  /**
   * The WebSockets that are open go silent towards these ends, and nothing closes.
   * @param {("browser" | "server")[]} ends
   */
  stall(ends = ["browser", "server"]) {
    for (const link of this.#links) link.stalled = ends;
  }

  /** Lets through all that has been held. */
  resume() {
    this.stall([]);
    this.#stalls.emit("over");
  }

  /** @type {(request: http.IncomingMessage) => string | null} */
  #pathOf({ url }) {
    if (url.startsWith(`${PREFIX}/`)) return url.slice(PREFIX.length);
    this.strays.push(url);
    return null;
  }

  /** @type {(request: http.IncomingMessage, response: http.ServerResponse) => void} */
  #forward(request, response) {
    const path = this.#pathOf(request);
    if (!path) return void response.writeHead(404).end();
    // This spares a rebuild of the server while one works on the page.
    const onDisk = join(ROOT, "src/web/assets", path);
    if (process.env.ASSETS_FROM_DISK && TYPES[extname(path)] && existsSync(onDisk)) {
      return void response.writeHead(200, { "content-type": TYPES[extname(path)] }).end(readFileSync(onDisk));
    }
    const options = {
      host: "127.0.0.1",
      port: this.#target.webPort,
      path,
      method: request.method,
      headers: request.headers,
      agent: false,
    };
    const delayMs = path.startsWith("/api/") ? 2 * this.delayMs : 0;
    const pass = (/** @type {http.IncomingMessage} */ answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const onward = http
      .request(options, (answer) =>
        setTimeout(
          pass,
          delayMs,
          answer.on("error", () => response.destroy()),
        ),
      )
      .on("error", () => response.destroy());
    request.pipe(onward);
  }

  /** @type {(request: http.IncomingMessage, browser: import("node:net").Socket) => void} */
  #tunnel(request, browser) {
    const path = this.#pathOf(request);
    if (!path || this.isDown) return void browser.destroy();
    const server = connect(Number(this.#target.webPort), "127.0.0.1").setNoDelay();
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    const link = { browser, server, stalled: [] };
    this.#links.add(link);
    for (const [from, to] of [
      ["browser", "server"],
      ["server", "browser"],
    ]) {
      let queue = Promise.resolve();
      /** @param {() => void} deliver */
      const pass = (deliver) => {
        const delayed = new Promise((resolve) => setTimeout(resolve, this.delayMs));
        queue = queue
          .then(() => delayed)
          .then(() => link.stalled.includes(to) && once(this.#stalls, "over"))
          .then(deliver);
      };
      link[from].on("data", (data) => pass(() => link[to].write(data)));
      for (const event of ["end", "close", "error"]) link[from].on(event, () => pass(() => link[to].end()));
    }
  }
}
