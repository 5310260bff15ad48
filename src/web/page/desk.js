// The listing that is open: its text, its faults and its files, and running it on the computer.

import { Computer } from "./computer.js";
import { Editor } from "./editor.js";
import { find, notify, reason } from "./elements.js";
import { showFaults } from "./faults.js";
import { SHOWN_FAULTS } from "./limits.js";
import { newWork } from "./shelf.js";
import { addToPrintout, clearPrintout, showFiles, showView } from "./views.js";

/** @import { Fault, Update, Verdict, Work } from "./types.js" */

/** Milliseconds from the last edit to the check of the listing. */
const CHECK_DELAY = 350;

export class Desk {
  work = newWork("", "");
  editor = new Editor((text) => {
    // What the last run reported goes at the next check, as it may no longer be so.
    this.#reports = [];
    this.#edit(text);
  });
  computer = new Computer(
    (update) => this.#update(update),
    (lines) => this.inTurn(() => this.#obey(lines)),
  );
  /** @type {Verdict} */
  #verdict = { dialect: "", faults: [], mends: [] };
  /** The text that the verdict is about. */
  #checked = "";
  /** What the last run or command reported. @type {Fault[]} */
  #reports = [];
  #checkTimer = 0;
  #lastTask = Promise.resolve();
  #onChange;
  #onOpen;

  /** @param {(work: Work) => void} onChange @param {() => void} onOpen */
  constructor(onChange, onOpen) {
    this.#onChange = onChange;
    this.#onOpen = onOpen;
  }

  /**
   * Does a task after those before it, and shows why if it fails. Each task so sees one work from start to end,
   * and no listing's files can land in another's folder.
   * @param {() => unknown} task
   */
  inTurn(task) {
    this.#lastTask = this.#lastTask.then(task).then(
      () => {},
      (error) => notify(reason(error)),
    );
  }

  /** @param {Work} work */
  async open(work) {
    await this.computer.stop();
    this.work = work;
    this.#reports = [];
    this.editor.open(work.text);
    this.#showFiles();
    clearPrintout();
    this.#onOpen();
    await this.computer.switchOn(work);
    await this.#check();
  }

  /** Opens a work that is new, and keeps it. @param {Work} work */
  async add(work) {
    this.#onChange(work);
    showView("listing");
    await this.open(work);
  }

  async run() {
    await this.computer.stop();
    if (!this.computer.isOn) await this.computer.switchOn(this.work);
    this.#report([]);
    await this.computer.engine.call("run", this.work.name, this.work.text);
    if (this.computer.isRunning) this.computer.focus();
  }

  /** Changes the dialect or the files, which the computer must be switched off for. @param {(work: Work) => void} change */
  async refit(change) {
    await this.computer.stop();
    change(this.work);
    this.#onChange(this.work);
    this.#reports = [];
    this.#showFiles();
    await this.computer.switchOn(this.work);
    await this.#check();
  }

  /** Opens one of the work's files as a listing, with a copy of the folder. @param {string} path */
  async #load(path) {
    await this.computer.stop();
    const { files, dialect } = this.work;
    const text = await this.computer.engine.call("read", path, files.get(path) ?? new Uint8Array());
    await this.add(newWork(path, text, { files: new Map(files), dialect }));
  }

  /** @param {string[]} lines */
  async #obey(lines) {
    if (!this.computer.isOn) await this.computer.switchOn(this.work);
    for (const line of lines) {
      this.#report([]);
      const { name, text, files, dialect } = this.work;
      const { edited, draft, replacement } = await this.computer.engine.call("type", name, text, line);
      // The listing that NEW or LOAD replaces stays on the shelf as it was.
      if (replacement !== undefined) {
        this.work = newWork(replacement, "", { files: new Map(files), dialect });
      }
      if (edited !== undefined) this.#rewrite(edited);
      if (replacement !== undefined) this.#onOpen();
      if (draft !== "") this.computer.prompt.offer(draft);
    }
  }

  /** @param {string} text */
  #rewrite(text) {
    this.editor.replace(text);
    this.#edit(text);
  }

  /** @param {string} text */
  #edit(text) {
    this.work.text = text;
    this.#onChange(this.work);
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => this.inTurn(() => this.#check()), CHECK_DELAY);
  }

  /** @param {string[]} lines */
  async #mend(lines) {
    this.#rewrite(await this.computer.engine.call("enter", this.work.text, lines));
    this.#reports = [];
    await this.#check();
    find("run", HTMLButtonElement).focus({ preventScroll: true });
  }

  async #check() {
    clearTimeout(this.#checkTimer);
    const { name, text, dialect } = this.work;
    this.#verdict = await this.computer.engine.call("check", name, text, dialect);
    this.#checked = text;
    const choice = find("dialect", HTMLSelectElement);
    choice.options[0].text = dialect === "" ? `Detected: ${this.#verdict.dialect}` : "Detect";
    choice.value = dialect;
    this.#showFaults();
  }

  

  /** @param {Fault[]} reports */
  #report(reports) {
    this.#reports = reports;
    this.#showFaults();
  }

  #showFaults() {
    const isReported = (/** @type {Fault} */ fault) => this.#reports.some((report) => report.text === fault.text);
    const faults = [...this.#reports, ...this.#verdict.faults.filter((fault) => !isReported(fault))];
    this.editor.mark(faults);
    showFaults(faults, this.#verdict.mends, {
      goTo: (line) => {
        showView("listing");
        this.editor.reveal(line, true);
      },
      // A mend that was found before the latest edit could undo that edit.
      mend: (lines) => this.inTurn(() => (this.#checked === this.work.text ? this.#mend(lines) : this.#check())),
    });
  }

  #showFiles() {
    showFiles(this.work, {
      load: (path) =>
        this.inTurn(async () => {
          await this.#load(path);
          await this.run();
        }),
      remove: (path) => {
        if (confirm(`Delete ${path}?`)) this.inTurn(() => this.refit((work) => work.files.delete(path)));
      },
    });
  }

  /** @param {Update} update */
  #update({ printed, faults, files }) {
    addToPrintout(printed);
    if (faults.length > 0) {
      // The report that ends a run matters most, so the latest are first.
      this.#report([...faults.reverse(), ...this.#reports].slice(0, SHOWN_FAULTS));
      const line = faults.find((fault) => fault.severity === "error")?.line;
      if (line !== undefined) this.editor.reveal(line, false);
      // On a phone the faults are below the fold, and a run must not end with no word of why.
      if (faults.some((fault) => fault.severity === "error")) find("faults", HTMLElement).scrollIntoView({ block: "nearest" });
    }
    if (files.length === 0) return;
    for (const [path, bytes] of files) {
      if (bytes) this.work.files.set(path, bytes);
      else this.work.files.delete(path);
    }
    this.#onChange(this.work);
    this.#showFiles();
  }
}
