// The tabs beside the screen, and the two plainer things that they show: the printout and the files.

import { button, counted, download, find, make } from "./elements.js";
import { PRINTOUT_CHARACTERS } from "./limits.js";

/** @import { Work } from "./types.js" */

const VIEWS = ["listing", "printout", "files"];
const SHOWN_FILES = 500;

let printed = "";
let shownView = VIEWS[0];

/** @param {string} wanted */
export function showView(wanted) {
  shownView = wanted;
  for (const view of VIEWS) {
    const tab = find(`${view}-tab`, HTMLButtonElement);
    tab.ariaSelected = String(view === wanted);
    tab.tabIndex = view === wanted ? 0 : -1;
    find(`${view}-view`, HTMLElement).hidden = view !== wanted;
  }
  showPrintout();
}

export function connectTabs() {
  VIEWS.forEach((view, index) => {
    const tab = find(`${view}-tab`, HTMLButtonElement);
    tab.addEventListener("click", () => showView(view));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: VIEWS.length - 1, ArrowRight: 1 }[event.key];
      if (step === undefined) return;
      const next = VIEWS[(index + step) % VIEWS.length];
      showView(next);
      find(`${next}-tab`, HTMLButtonElement).focus();
    });
  });
}

function showPrintout() {
  if (shownView !== "printout") return;
  const printout = find("printout", HTMLElement);
  printout.textContent = printed;
  printout.scrollTop = printout.scrollHeight;
}

/** @param {string} text In which a backspace takes away the character before it. */
export function addToPrintout(text) {
  if (text === "") return;
  text.split("\b").forEach((piece, index) => {
    printed = (index > 0 ? printed.slice(0, -1) : printed) + piece;
  });
  printed = printed.slice(-PRINTOUT_CHARACTERS);
  showPrintout();
}

export function clearPrintout() {
  printed = "";
  showPrintout();
}

/** @param {Work} work @param {{ load: (path: string) => unknown, remove: (path: string) => unknown }} actions */
export function showFiles(work, actions) {
  const rows = [...work.files].slice(0, SHOWN_FILES).map(([path, bytes]) => {
    const buttons = [
      button("Run", () => actions.load(path)),
      button("Download", () => download(path.slice(path.lastIndexOf("/") + 1), bytes)),
      button("Delete", () => actions.remove(path)),
    ];
    for (const each of buttons) each.ariaLabel = `${each.textContent} ${path}`;
    return make("li", "row", make("span", "", path), make("span", "quiet", counted(bytes.length, "byte")), ...buttons);
  });
  const more = work.files.size - rows.length;
  if (more > 0) rows.push(make("li", "quiet", `and ${counted(more, "more file")}`));
  find("files", HTMLElement).replaceChildren(...rows);
  find("files-tab", HTMLElement).textContent = work.files.size > 0 ? `Files (${work.files.size})` : "Files";
}
