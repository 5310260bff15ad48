// What passes between the page, its worker and the browser's storage.

/** A listing with its own folder of files. */
export interface Work {
  id: string;
  name: string;
  text: string;
  /** The dialect that was chosen, or "" to detect it. */
  dialect: string;
  files: Map<string, Uint8Array>;
  /** The link that it came from, if any. */
  link?: string;
  created: number;
  /** How many times it has been stored. It shows when another tab has stored it too. */
  revision: number;
}

export interface Fault {
  severity: string;
  line: number | undefined;
  /** The message as the command prints it. */
  text: string;
}

export interface Verdict {
  dialect: string;
  faults: Fault[];
  mends: { line: number; text: string }[];
}

export interface Frame {
  width: number;
  height: number;
  /** Red, green, blue and opacity for each dot. */
  dots: Uint8Array;
  border: Uint8Array;
  columns: number;
  rows: number;
  /** The column and the row, or nothing if the cursor does not show. */
  cursor: Uint32Array;
  text: string;
}

export type State = "running" | "wantsKey" | "wantsLine" | "stopped";

/** What has happened since the last update. */
export interface Update {
  state: State;
  frame: Frame | undefined;
  printed: string;
  faults: Fault[];
  sound: Float32Array;
  /** A terminal's bell has rung. */
  rings: boolean;
  /** The files that have changed. One that was deleted has no bytes. */
  files: [string, Uint8Array | undefined][];
}
