// Steps through one recorded session. It knows no server, so an exported file uses it too.

import { changeBetween } from "./picture.js";

/** @typedef {Omit<Extract<ServerEvent, {type: "frame"}>, "type">} Frame */
/**
 * Where the frames come from. `transcript` gives at least one line, from the one asked for.
 * @typedef {{frame: (line: number) => Promise<Frame>, transcript: (from: number) => Promise<TranscriptLine[]>}} Source
 */

const PLAY_INTERVAL_MS = 900;

/** It owns the place in a session, and what has been fetched of it. Each change calls `changed`. */
export class Viewer {
  /** The line asked for. `frame` catches up with it. */
  line = 0;
  /** Within a line that took several steps, from 0. It may be past the last. */
  step = 0;
  /** @type {Frame | null} */
  frame = null;
  /**
   * What the frame did to the undo list, if the one before it was shown last.
   * @type {import("./picture.js").ListChange | null}
   */
  listChange = null;
  /** The transcript so far, in the batches in which it came. @type {TranscriptLine[][]} */
  batches = [];
  /** Why something could not be fetched. */
  failure = "";
  /** Steps asked for while a frame was on its way. Only that frame can tell how many its line has. */
  #stepsOwed = 0;
  #timer = 0;
  #isSeeking = false;
  #isReading = false;
  #isClosed = false;
  #source;
  #changed;

  /**
   * @param {Source} source
   * @param {number} lastLine
   * @param {() => void} changed
   */
  constructor(source, lastLine, changed) {
    this.#source = source;
    this.lastLine = lastLine;
    this.#changed = changed;
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  get hasWholeTranscript() {
    return this.#linesRead > this.lastLine;
  }

  get #linesRead() {
    return (this.batches.at(-1)?.at(-1)?.line ?? -1) + 1;
  }

  /** The steps of the line asked for, once it has come. */
  get steps() {
    return this.frame?.line === this.line ? this.frame.steps : [];
  }

  get isAtStart() {
    return this.line === 0 && (this.step === 0 || this.steps.length === 0);
  }

  get isAtEnd() {
    return this.line === this.lastLine && this.frame?.line === this.line && this.step >= this.steps.length - 1;
  }

  /** Goes to the end of a line, or to one of its steps. @type {(line: number, step?: number) => void} */
  seek(line, step = Infinity) {
    this.#stepsOwed = 0;
    this.#moveTo(line, step);
    this.fetchMissing();
  }

  /** One step forward, or with -1 one back. @param {1 | -1} way */
  advance(way) {
    this.#stepsOwed += way;
    this.#takeStepsOwed();
    this.fetchMissing();
  }

  /** @type {(line: number, step: number) => void} */
  #moveTo(line, step) {
    this.line = Math.max(0, Math.min(this.lastLine, line));
    this.step = step;
  }

  #takeStepsOwed() {
    while (this.#stepsOwed !== 0 && this.frame?.line === this.line) {
      const way = Math.sign(this.#stepsOwed);
      this.#stepsOwed -= way;
      const step = Math.min(this.step, this.steps.length - 1) + way;
      if (step >= 0 && step < this.steps.length) this.step = step;
      else if (way > 0 && this.line < this.lastLine) this.#moveTo(this.line + 1, 0);
      else if (way < 0 && this.line > 0) this.#moveTo(this.line - 1, Infinity);
    }
  }

  play() {
    if (this.isAtEnd) this.seek(0, 0);
    this.#timer = setInterval(() => {
      if (this.#isSeeking) return;
      if (this.isAtEnd || this.failure) this.pause();
      else this.advance(1);
    }, PLAY_INTERVAL_MS);
    this.#changed();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#changed();
  }

  close() {
    this.#isClosed = true;
    clearInterval(this.#timer);
  }

  fetchMissing() {
    this.failure = "";
    this.#changed();
    Promise.all([this.#fetchFrame(), this.#fetchTranscript()]).catch((/** @type {Error} */ error) => {
      this.failure = error.message;
      this.#changed();
    });
  }

  /** However fast the slider moves, one request is under way at a time. */
  async #fetchFrame() {
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    try {
      while (this.frame?.line !== this.line && !this.#isClosed) {
        const line = this.line;
        const frame = await this.#source.frame(line);
        if (frame.line !== line) throw new Error(`This session has no line ${line}.`);
        this.listChange = this.frame?.line === line - 1 ? changeBetween(this.frame.history, frame.history) : null;
        this.frame = frame;
        this.#takeStepsOwed();
        this.#changed();
      }
    } finally {
      this.#isSeeking = false;
    }
  }

  async #fetchTranscript() {
    if (this.#isReading) return;
    this.#isReading = true;
    try {
      while (!this.hasWholeTranscript && !this.#isClosed) {
        const from = this.#linesRead;
        const batch = await this.#source.transcript(from);
        if (batch[0]?.line !== from) throw new Error(`This session has no line ${from}.`);
        // A session that is being played may have grown since it was opened.
        this.batches.push(batch.filter(({ line }) => line <= this.lastLine));
        this.#changed();
      }
    } finally {
      this.#isReading = false;
    }
  }
}
