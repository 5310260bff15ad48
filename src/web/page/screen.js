// Shows the computer's screen: its dots on a canvas, and its text for copying and for screen readers.

import { find } from "./elements.js";

/** @import { Frame } from "./types.js" */

/** Milliseconds for which the screen must stand still before what is new on it is read aloud. */
const STILLNESS = 400;

export class Screen {
  #tube = find("tube", HTMLElement);
  #canvas = find("canvas", HTMLCanvasElement);
  #cursor = find("cursor", HTMLElement);
  #text = find("screen-text", HTMLElement);
  /** The dots at their own size. */
  #small = document.createElement("canvas");
  /** @type {Frame | undefined} */
  #frame;
  #isRunning = false;
  /** @type {Set<string>} */
  #spokenRows = new Set();
  #speechTimer = 0;

  /** @param {(row: number, column: number, isTouch: boolean) => void} onClick Rows and columns count from 1. */
  constructor(onClick) {
    new ResizeObserver(() => this.#draw()).observe(this.#tube);
    this.#tube.addEventListener("click", (event) => {
      const isSelecting = event.detail === 1 && getSelection()?.type === "Range" && this.hasSelection();
      if (!this.#frame || isSelecting) return;
      const box = this.#tube.getBoundingClientRect();
      const row = Math.floor(((event.clientY - box.top) / box.height) * this.#frame.rows);
      const column = Math.floor(((event.clientX - box.left) / box.width) * this.#frame.columns);
      onClick(row + 1, column + 1, event instanceof PointerEvent && event.pointerType === "touch");
    });
  }

  hasSelection() {
    return this.#text.contains(getSelection()?.anchorNode ?? null);
  }

  /** The cursor shows only while a listing runs, since the prompt has one of its own. @param {boolean} isRunning */
  setRunning(isRunning) {
    this.#isRunning = isRunning;
    this.#cursor.hidden = !isRunning || !this.#frame?.cursor.length;
  }

  /** @param {Frame} frame */
  show(frame) {
    this.#frame = frame;
    const [column = 0, row = 0] = frame.cursor;
    const layout = { columns: frame.columns, rows: frame.rows, "cursor-column": column, "cursor-row": row };
    for (const [name, value] of Object.entries(layout)) this.#tube.style.setProperty(`--${name}`, String(value));
    find("monitor", HTMLElement).style.background = `rgb(${frame.border.join(" ")})`;
    this.setRunning(this.#isRunning);
    if (this.#text.textContent !== frame.text) {
      this.#text.textContent = frame.text;
      clearTimeout(this.#speechTimer);
      this.#speechTimer = setTimeout(() => this.#speak(frame.text), STILLNESS);
    }
    resize(this.#small, frame.width, frame.height);
    const dots = new Uint8ClampedArray(/** @type {ArrayBuffer} */ (frame.dots.buffer));
    this.#small.getContext("2d")?.putImageData(new ImageData(dots, frame.width), 0, 0);
    this.#draw();
  }

  /** Enlarges by whole numbers. The browser then smooths only the edges, so the dots are both sharp and even. */
  #draw() {
    if (!this.#frame) return;
    const { width, height } = this.#frame;
    const across = Math.ceil((this.#tube.clientWidth * devicePixelRatio) / width) || 1;
    const down = Math.ceil((this.#tube.clientHeight * devicePixelRatio) / height) || 1;
    resize(this.#canvas, width * across, height * down);
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#small, 0, 0, this.#canvas.width, this.#canvas.height);
  }

  /** @param {string} text */
  #speak(text) {
    const rows = text.split("\n").filter((row) => /[\p{L}\p{N}]/u.test(row));
    find("spoken", HTMLElement).textContent = rows.filter((row) => !this.#spokenRows.has(row)).join("\n");
    this.#spokenRows = new Set(rows);
  }
}

/** Setting a canvas's size is slow even if it is the same. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
function resize(canvas, width, height) {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}
