// Gathers the running listing's keys from a real keyboard, a phone's keyboard and the row of buttons.

import { find, onClick } from "./elements.js";

/** Tab is not among them, so that it always leaves the screen. */
const NAMED_KEYS = /^(Enter|Backspace|Escape|Arrow\w+|Home|End|PageUp|PageDown|Insert|Delete|F([1-9]|10))$/;
/** A phone reports Backspace only as a change of text, so there must be some to delete. */
const PADDING = "  ";

/** The keys that type this text. @param {string} text */
export function keysOf(text) {
  return [...text.replace(/\r\n?/g, "\n")].map((character) => (character === "\n" ? "Enter" : character));
}

/** @param {KeyboardEvent} event */
function keyOf(event) {
  if (event.metaKey || event.isComposing) return undefined;
  if (event.ctrlKey && !event.altKey) {
    // Copying, pasting, reloading and the address bar stay with the browser.
    const isControlCode = /^[a-z]$/.test(event.key) && !"cvrl".includes(event.key);
    return isControlCode ? String.fromCharCode(event.key.charCodeAt(0) % 32) : undefined;
  }
  // Alt with a letter is left to make its character, or to open its menu.
  if (event.altKey) return undefined;
  return NAMED_KEYS.test(event.key) || [...event.key].length === 1 ? event.key : undefined;
}

export class Keyboard {
  #field = find("keyboard", HTMLInputElement);
  /** The keys that are down, by their place on the keyboard, since Shift may change before they come up. @type {Map<string, string>} */
  #held = new Map();
  #lastText = PADDING;
  #press;
  #hold;

  /** @param {(keys: string[]) => void} press @param {(keys: string[]) => void} hold */
  constructor(press, hold) {
    this.#press = press;
    this.#hold = hold;
    const field = this.#field;
    field.value = PADDING;
    field.addEventListener("keydown", (event) => {
      const key = keyOf(event);
      if (key === undefined) return;
      event.preventDefault();
      this.#down(event.code, key);
    });
    field.addEventListener("keyup", (event) => this.#up(event.code));
    field.addEventListener("focus", () => this.#resetField());
    field.addEventListener("blur", () => [...this.#held.keys()].forEach((place) => this.#up(place)));
    field.addEventListener("input", (event) => this.#takeText(event instanceof InputEvent && event.isComposing));
    field.addEventListener("compositionend", () => this.#takeText(false));
    onClick("show-keyboard", () => {
      field.blur();
      this.focus();
    });
    for (const key of find("keypad", HTMLElement).querySelectorAll("button")) this.#connect(key);
  }

  /** @param {HTMLButtonElement} button */
  #connect(button) {
    const key = button.dataset.key;
    if (key === undefined) return;
    button.addEventListener("pointerdown", (event) => {
      // The focus stays where it is, so that a phone's keyboard neither comes nor goes.
      event.preventDefault();
      this.#down(key, key);
    });
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) button.addEventListener(end, () => this.#up(key));
    // A click that no pointer made comes from a keyboard or a screen reader.
    button.addEventListener("click", (event) => event.detail === 0 && this.#press([key]));
  }

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  hasFocus() {
    return document.activeElement === this.#field;
  }

  /** @param {string} place @param {string} key */
  #down(place, key) {
    this.#held.set(place, key);
    this.#hold([...this.#held.values()]);
    this.#press([key]);
  }

  /** @param {string} place */
  #up(place) {
    if (this.#held.delete(place)) this.#hold([...this.#held.values()]);
  }

  /** Presses the keys that would have made the same change to the field. @param {boolean} isComposing */
  #takeText(isComposing) {
    const [before, after] = [[...this.#lastText], [...this.#field.value]];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    this.#press([...before.slice(same).fill("Backspace"), ...after.slice(same)]);
    this.#lastText = this.#field.value;
    if (!isComposing) this.#resetField();
  }

  #resetField() {
    this.#field.value = this.#lastText = PADDING;
    this.#field.setSelectionRange(PADDING.length, PADDING.length);
  }
}
