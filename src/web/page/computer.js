// The left half of the page: a screen, a keyboard, a speaker and a prompt, joined to the interpreter.

import { find, notify, onClick } from "./elements.js";
import { Engine } from "./engine.js";
import { Keyboard, keysOf } from "./keyboard.js";
import { Prompt } from "./prompt.js";
import { Screen } from "./screen.js";
import { Speaker } from "./speaker.js";

/** @import { Frame, State, Update, Work } from "./types.js" */

const STATE_NAMES = { running: "Running", wantsKey: "Waiting for a key", wantsLine: "Waiting for a reply", stopped: "Stopped" };

/** @param {string} id @param {(isOn: boolean) => void} onSwitch */
function connectSwitch(id, onSwitch) {
  const element = find(id, HTMLButtonElement);
  onClick(id, () => {
    const isOn = element.ariaPressed !== "true";
    element.ariaPressed = String(isOn);
    onSwitch(isOn);
  });
}

export class Computer {
  /** @type {State} */
  #state = "stopped";
  /** @type {Speaker | undefined} */
  #speaker;
  /** The latest frame, until the browser is ready to draw it. @type {Frame | undefined} */
  #frame;
  #isFast = false;
  #isOn = false;
  #screen = new Screen((row, column, isTouch) => this.#click(row, column, isTouch));
  #keyboard = new Keyboard(
    (keys) => this.#press(keys),
    (keys) => this.engine.call("hold", keys),
  );
  #onUpdate;

  /**
   * @param {(update: Update) => void} onUpdate
   * @param {(lines: string[]) => void} onCommands Gets the lines that are typed while nothing runs.
   */
  constructor(onUpdate, onCommands) {
    this.#onUpdate = onUpdate;
    this.engine = new Engine(
      (update) => this.#update(update),
      (why) => {
        this.#isOn = false;
        this.#setState("stopped");
        notify(why);
      },
    );
    this.prompt = new Prompt((lines) => {
      if (this.isRunning) this.type(`${lines.join("\n")}\n`);
      else onCommands(lines);
    });
    onClick("stop", () => this.stop());
    connectSwitch("mute", (isOn) => this.#speaker?.setMuted(isOn));
    connectSwitch("fast", (isOn) => {
      this.#isFast = isOn;
      this.engine.call("setFast", isOn);
    });
    find("computer", HTMLElement).addEventListener("keydown", (event) => {
      if (event.key === "Pause" || (event.ctrlKey && event.key === "c")) this.stop();
    });
  }

  get isRunning() {
    return this.#state !== "stopped";
  }

  /** False at first, and after the interpreter has failed. */
  get isOn() {
    return this.#isOn;
  }

  /** Loads the interpreter, and returns the names of its dialects. */
  async prepare() {
    const { dialects, samplesASecond } = await this.engine.call("constants");
    this.#speaker = new Speaker(samplesASecond);
    this.#showState();
    return dialects;
  }

  /** Starts afresh, with this work's dialect and files. @param {Work} work */
  async switchOn(work) {
    await Promise.all([this.engine.call("setFast", this.#isFast), this.engine.call("load", work)]);
    this.#isOn = true;
  }

  /** Once this is done, all that the run wrote has been handed over. */
  async stop() {
    await this.engine.call("stop");
    this.#speaker?.hush();
  }

  /** @param {string} text */
  type(text) {
    this.#press(keysOf(text));
  }

  /** On a phone the focus would bring up a keyboard that covers the game. */
  focus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#keyboard.focus();
  }

  hasFocus() {
    return this.#keyboard.hasFocus();
  }

  /** @param {string[]} keys */
  #press(keys) {
    const text = keys.filter((key) => [...key].length === 1 && key >= " ").join("");
    if (this.isRunning) this.engine.call("press", keys);
    else if (text !== "") this.prompt.offer(text);
  }

  /** @param {number} row @param {number} column @param {boolean} isTouch */
  #click(row, column, isTouch) {
    this.engine.call("click", row, column);
    if (!isTouch || this.#state === "wantsLine") this.#keyboard.focus();
  }

  /** @param {Update} update */
  #update(update) {
    if (update.frame && !this.#frame) requestAnimationFrame(() => this.#draw());
    this.#frame = update.frame ?? this.#frame;
    this.#speaker?.play(update.sound);
    if (update.rings) this.#speaker?.ring();
    this.#setState(update.state);
    this.#onUpdate(update);
  }

  #draw() {
    if (this.#frame) this.#screen.show(this.#frame);
    this.#frame = undefined;
    this.engine.call("shown");
  }

  /** @param {State} state */
  #setState(state) {
    if (state === this.#state) return;
    const hasStarted = !this.isRunning;
    this.#state = state;
    if (hasStarted && this.prompt.hasFocus()) this.focus();
    if (!this.isRunning && document.activeElement?.id === "stop") find("run", HTMLButtonElement).focus();
    this.#showState();
  }

  #showState() {
    const label = find("state", HTMLElement);
    label.textContent = STATE_NAMES[this.#state];
    label.classList.toggle("is-running", this.isRunning);
    find("stop", HTMLButtonElement).disabled = !this.isRunning;
    this.#screen.setRunning(this.isRunning);
    this.prompt.setRunning(this.isRunning);
  }
}
