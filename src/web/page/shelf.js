// Keeps every listing, with its files, in the browser's database.

import { notify, reason } from "./elements.js";

/** @import { Work } from "./types.js" */

const STORE = "works";
/** Two copies of the page on one host keep their listings apart. */
const PLACE = `basic ${new URL(".", import.meta.url).pathname}`;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function newId() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** @param {string} name @param {string} text @param {Partial<Work>} rest @returns {Work} */
export function newWork(name, text, rest = {}) {
  return { id: newId(), name, text, dialect: "", files: new Map(), created: Date.now(), revision: 0, ...rest };
}

/** The listing that was open last: in this tab, or else in any. */
export function lastOpened() {
  try {
    return sessionStorage.getItem(PLACE) ?? localStorage.getItem(PLACE);
  } catch {
    return null;
  }
}

/** @param {Work} work */
export function rememberOpened(work) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(PLACE, work.id);
  } catch {
    // The page then opens on its first listing, and the others are a click away.
  }
}

export class Shelf {
  /** @type {Work[]} */
  works = [];
  /** @type {IDBDatabase | undefined} */
  #database;
  /** The works with changes that the database lacks. @type {Set<Work>} */
  #unstored = new Set();
  #isStoring = false;
  #onCopy;

  /** @param {() => void} onCopy Called when a work has had to take a new name. */
  constructor(onCopy) {
    this.#onCopy = onCopy;
    addEventListener("beforeunload", (event) => {
      if (this.#unstored.size > 0 || this.#isStoring) event.preventDefault();
    });
  }

  async load() {
    try {
      const opening = indexedDB.open(PLACE, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "id" });
      this.#database = await resultOf(opening);
      this.works = await resultOf(this.#database.transaction(STORE).objectStore(STORE).getAll());
      this.works.sort((a, b) => a.created - b.created);
    } catch (error) {
      warnOfLoss(error);
    }
  }

  /** Notes a new or changed work. Changes that come during one write go together in the next. @param {Work} work */
  async keep(work) {
    if (!this.works.includes(work)) this.works.push(work);
    this.#unstored.add(work);
    if (this.#isStoring || !this.#database) return;
    this.#isStoring = true;
    for (const next of this.#unstored) {
      this.#unstored.delete(next);
      try {
        await this.#store(this.#database, next);
      } catch (error) {
        this.#unstored.add(next);
        warnOfLoss(error);
        break;
      }
    }
    this.#isStoring = false;
  }

  /** @param {IDBDatabase} database @param {Work} work */
  async #store(database, work) {
    const transaction = database.transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    /** @type {Work | undefined} */
    const stored = await resultOf(store.get(work.id));
    if (stored && stored.revision !== work.revision) {
      this.works.splice(this.works.indexOf(work), 1, stored, work);
      Object.assign(work, { id: newId(), name: `copy of ${work.name}`, created: Date.now() });
      notify(`${stored.name} was changed in another tab, so this version is kept as “${work.name}”.`);
      this.#onCopy();
    }
    store.put({ ...work, revision: work.revision + 1 });
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    work.revision += 1;
  }

  /** @param {Work} work */
  async forget(work) {
    this.works = this.works.filter((other) => other !== work);
    this.#unstored.delete(work);
    if (!this.#database) return;
    await resultOf(this.#database.transaction(STORE, "readwrite").objectStore(STORE).delete(work.id));
  }
}

/** @param {unknown} error */
function warnOfLoss(error) {
  notify(`This browser cannot keep your work (${reason(error)}). Download it from Files before you leave.`);
}
