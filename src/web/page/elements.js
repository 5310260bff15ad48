// Finds and makes elements. Text only ever enters the page as text, never as HTML.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return element;
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} action */
export function button(label, action) {
  const element = make("button", "", label);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  find(id, HTMLButtonElement).addEventListener("click", action);
}

/** Shows a message above everything else, or with "" takes it away. @param {string} message */
export function notify(message) {
  find("notice", HTMLElement).hidden = message === "";
  find("notice-text", HTMLElement).textContent = message;
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/** "1 error", "2 errors". @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} name @param {Uint8Array | string} contents */
export function download(name, contents) {
  const anchor = document.createElement("a");
  const part = typeof contents === "string" ? contents : contents.slice();
  anchor.href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
