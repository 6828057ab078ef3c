// The staff's live table of the class. The server decides who comes first.

import { find } from "./connection.js";
import { badge, button, byId, html } from "./dom.js";

const REFRESH_MS = 1500;

/** @param {number} seconds */
const brief = (seconds) => (seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m`);

export class Board {
  /** Rows are kept and changed in place, so that a refresh takes neither the focus nor a click. */
  #rows = /** @type {Map<string, HTMLTableRowElement>} */ (new Map());
  #timer = 0;
  #isWaiting = false;
  #connection;
  #watch;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {(player: string) => void} watch
   */
  constructor(connection, watch) {
    this.#connection = connection;
    this.#watch = watch;
  }

  start() {
    this.#timer = setInterval(() => this.#refresh(), REFRESH_MS);
    this.#refresh();
  }

  stop() {
    clearInterval(this.#timer);
  }

  async #refresh() {
    if (this.#isWaiting) return;
    this.#isWaiting = true;
    const isStaff = this.#connection.state?.role === "staff";
    const board = isStaff ? find(await this.#connection.send("/board", true), "class_board") : undefined;
    this.#isWaiting = false;
    if (isStaff && !board) return;
    const students = board?.students ?? [];
    byId("board-table").hidden = students.length === 0;
    byId("board-summary").textContent = board
      ? `Present: ${students.length}. Absent: ${board.absent}. Guests: ${board.guests}. Click a student to watch.`
      : "The board is for staff. Log in with a staff code.";

    const rows = new Map(students.map((student) => [student.player, this.#row(student, board?.points ?? 0)]));
    for (const [player, row] of this.#rows) if (!rows.has(player)) row.remove();
    this.#rows = rows;
    const [body, focused] = [byId("board-rows"), document.activeElement];
    [...rows.values()].forEach((row, index) => {
      if (body.children[index] !== row) body.insertBefore(row, body.children[index] ?? null);
    });
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** @type {(student: Student, points: number) => HTMLTableRowElement} */
  #row(student, points) {
    const row = this.#rows.get(student.player) ?? this.#newRow(student);
    const [, needs, doing, score, idle] = row.cells;
    const need = JSON.stringify([student.hand, student.stuck]);
    if (row.dataset.need !== need) {
      row.dataset.need = need;
      const lower = button("Lower", () => this.#lower(student.player), { class: "link" });
      if (student.hand !== null) needs?.replaceChildren(badge("hand"), ` ${student.hand} `, lower);
      else needs?.replaceChildren(student.stuck ? badge("stuck") : "");
    }
    row.classList.toggle("needy", student.hand !== null || student.stuck);
    doing?.replaceChildren(student.doing);
    score?.replaceChildren(student.score === null ? "–" : `${student.score} / ${points}`);
    idle?.replaceChildren(brief(student.idle_seconds));
    return row;
  }

  /** @param {Student} student */
  #newRow({ name, player }) {
    const row = document.createElement("tr");
    const watch = html("button", { class: "link", "aria-label": `Watch ${name}` }, name);
    const others = ["", "wide", "number", "number"].map((kind) => html("td", { class: kind }));
    row.append(html("td", {}, watch, html("small", { class: "muted" }, player)), ...others);
    row.addEventListener("click", ({ target }) => {
      if (target === watch || !(target instanceof HTMLButtonElement)) this.#watch(player);
    });
    return row;
  }

  /** @param {string} player */
  async #lower(player) {
    await this.#connection.send(`/lower ${player}`, true);
    this.#refresh();
  }
}
