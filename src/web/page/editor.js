// The listing's text, with a mark behind each line that is at fault.

import { find, make } from "./elements.js";

/** @import { Fault } from "./types.js" */

export class Editor {
  #area = find("listing", HTMLTextAreaElement);
  #marks = find("marks", HTMLElement);

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#area.addEventListener("input", () => onEdit(this.#area.value));
    this.#area.addEventListener("scroll", () => this.#followScroll());
  }

  #followScroll() {
    this.#marks.style.translate = `0 ${-this.#area.scrollTop}px`;
  }

  /** Shows another listing, from its top. @param {string} text */
  open(text) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.mark([]);
  }

  /** Shows a change that was made elsewhere, without moving. @param {string} text */
  replace(text) {
    const { scrollLeft, scrollTop } = this.#area;
    this.#area.value = text;
    this.#area.scrollTo(scrollLeft, scrollTop);
  }

  focus() {
    this.#area.focus();
  }

  /** The row of each line number. Of two lines with one number, the later counts. */
  #rows() {
    /** @type {Map<number, { index: number, end: number }>} */
    const rows = new Map();
    let start = 0;
    this.#area.value.split("\n").forEach((row, index) => {
      // A scanner may have put letters in the number, as in `2O`.
      const number = /^\s*(?:[\dOoIl]+(?= )|\d+)/.exec(row)?.[0].replace(/o/gi, "0").replace(/[Il]/g, "1");
      if (number) rows.set(Number(number), { index, end: start + row.length });
      start += row.length + 1;
    });
    return rows;
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    const rows = faults.length > 0 ? this.#rows() : undefined;
    const marks = faults.flatMap((fault) => {
      const row = fault.line === undefined ? undefined : rows?.get(fault.line);
      if (!row) return [];
      const mark = make("div", fault.severity);
      mark.style.setProperty("--index", String(row.index));
      return [mark];
    });
    this.#marks.replaceChildren(...marks);
    this.#followScroll();
  }

  /** Scrolls a line into the middle. @param {number} line @param {boolean} takesFocus */
  reveal(line, takesFocus) {
    const row = this.#rows().get(line);
    if (!row) return;
    if (takesFocus) {
      this.#area.setSelectionRange(row.end, row.end);
      this.#area.focus();
    }
    const rowHeight = parseFloat(getComputedStyle(this.#area).lineHeight);
    this.#area.scrollTo(0, (row.index + 1) * rowHeight - this.#area.clientHeight / 2);
  }
}
