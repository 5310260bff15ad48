// The page's end of the worker.

/** @import { Update } from "./types.js" */
/** @typedef {typeof import("./worker.js").commands} Commands */

export class Engine {
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  #lastId = 0;
  /** @type {Worker | undefined} */
  #worker;
  #onUpdate;
  #onFailure;

  /** @param {(update: Update) => void} onUpdate @param {(why: string) => void} onFailure */
  constructor(onUpdate, onFailure) {
    this.#onUpdate = onUpdate;
    this.#onFailure = onFailure;
  }

  /** Whether there is no worker, as after a failure. The next call starts one, with nothing loaded. */
  get isOff() {
    return this.#worker === undefined;
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => {
      if (data.update) return this.#onUpdate(data.update);
      const caller = this.#waiting.get(data.id);
      this.#waiting.delete(data.id);
      if ("refusal" in data) caller?.reject(new Error(data.refusal));
      else caller?.resolve(data.result);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      this.#worker = undefined;
      const why = `The interpreter failed: ${event.message ?? "it could not be loaded"}. Your listing is unharmed.`;
      for (const caller of this.#waiting.values()) caller.reject(new Error(why));
      this.#waiting.clear();
      this.#onFailure(why);
    };
    return worker;
  }

  /**
   * @template {keyof Commands} Name
   * @param {Name} name
   * @param {Parameters<Commands[Name]>} values
   * @returns {Promise<ReturnType<Commands[Name]>>}
   */
  call(name, ...values) {
    const id = ++this.#lastId;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ id, name, values });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }
}
