// A listing as a link. It is all in the fragment, which a browser sends to no server.

import { LINK_CHARACTERS, LINKED_BYTES } from "./limits.js";

/** @typedef {{ name: string, dialect: string, text: string }} Linked */

const PREFIX = "#listing=";
const LIMITS = `a link holds at most ${LINK_CHARACTERS.toLocaleString("en")} characters, and ${LINKED_BYTES >> 20} MiB unpacked`;

/** @param {string} fragment */
export function isLink(fragment) {
  return fragment.startsWith(PREFIX);
}

/** @param {Linked} listing */
export async function fragmentOf({ name, dialect, text }) {
  const plain = new Blob([JSON.stringify({ name, dialect, text })]);
  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (plain.size > LINKED_BYTES || fragment.length > LINK_CHARACTERS) {
    throw new Error(`This listing is too large to share: ${LIMITS}. Download it from Files, and send that.`);
  }
  return fragment;
}

/** The text, or nothing if it is past the limit. It stops there, however much more would come. @param {string} base64 */
async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  let size = 0;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    size += piece.value.length;
    if (size > LINKED_BYTES) return reader.cancel();
    pieces.push(piece.value);
  }
  return new Blob(pieces).text();
}

/** @param {string} fragment @returns {Promise<Linked>} */
export async function listingIn(fragment) {
  const tooLarge = new Error(`This link is too large to open: ${LIMITS}.`);
  const damaged = new Error("This link is damaged. It may have been cut short on its way.");
  if (fragment.length > LINK_CHARACTERS) throw tooLarge;
  let listing;
  try {
    const json = await unpack(fragment.slice(PREFIX.length));
    listing = typeof json === "string" ? Object(JSON.parse(json)) : undefined;
  } catch {
    throw damaged;
  }
  if (!listing) throw tooLarge;
  const { name, dialect, text } = listing;
  if ([name, dialect, text].some((field) => typeof field !== "string")) throw damaged;
  return { name: name.slice(0, 100), dialect, text };
}
