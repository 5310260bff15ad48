// The page's own limits. docs/web.md states them.

/** Bytes in one file that is opened, as for the command. */
export const FILE_BYTES = 8 << 20;
/** Bytes in all the files that are opened together. */
export const FOLDER_BYTES = 32 << 20;
/** Characters in a link's fragment. */
export const LINK_CHARACTERS = 64_000;
/** Bytes that a link may unpack to. */
export const LINKED_BYTES = 1 << 20;
/** Characters of the printout that are kept. */
export const PRINTOUT_CHARACTERS = 100_000;
/** Faults that are shown at once. */
export const SHOWN_FAULTS = 100;
