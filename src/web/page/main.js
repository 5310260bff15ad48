// Starts the page, and connects the buttons that choose, open, share and download listings.

import { Desk } from "./desk.js";
import { button, download, find, notify, onClick } from "./elements.js";
import { fragmentOf, isLink, listingIn } from "./link.js";
import { openFiles, readFiles } from "./opening.js";
import { lastOpened, newWork, rememberOpened, Shelf } from "./shelf.js";
import { connectTabs } from "./views.js";

/** @import { Work } from "./types.js" */

/** The examples that come first, with their titles. The others go by their files' names. */
const TITLES = new Map([
  ["squares.bas", "Number Squares"],
  ["eight.bas", "8-puzzle"],
]);

const shelf = new Shelf(showShelf);
const desk = new Desk((work) => shelf.keep(work), showShelf);
const { engine } = desk.computer;
/** The examples as they came. One that has been changed is on the shelf, under the same id. @type {Work[]} */
let examples = [];
/** @type {string[]} */
let dialects = [];

/** @param {Work} work */
function isExample(work) {
  return examples.some((example) => example.id === work.id);
}

/** @param {string} fileName */
function titleOf(fileName) {
  return fileName[0].toUpperCase() + fileName.slice(1).replace(/\.bas$/, "");
}

function allWorks() {
  const current = (/** @type {Work} */ example) =>
    [desk.work, ...shelf.works].find((work) => work.id === example.id) ?? structuredClone(example);
  return [...examples.map(current), ...shelf.works.filter((work) => !isExample(work))];
}

function showShelf() {
  const nav = find("shelf", HTMLElement);
  const hadFocus = nav.contains(document.activeElement);
  const buttons = allWorks().map((work) => {
    const title = isExample(work) ? (TITLES.get(work.id) ?? titleOf(work.id)) : work.name;
    const chooser = button(title, () => act(() => play(work)));
    chooser.ariaCurrent = String(work === desk.work);
    return chooser;
  });
  nav.replaceChildren(...buttons);
  const chosen = buttons.find((each) => each.ariaCurrent === "true");
  chosen?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus) chosen?.focus();
  document.title = `${desk.work.name} · basic`;
  find("name", HTMLInputElement).value = desk.work.name;
  find("forget", HTMLButtonElement).textContent = isExample(desk.work) ? "Restore original" : "Delete";
  rememberOpened(desk.work);
}

/** Does what the user asked for. The last notice has been seen by now. @param {() => unknown} task */
function act(task) {
  notify("");
  desk.inTurn(task);
}

/** @param {Work} work */
async function play(work) {
  await desk.open(work);
  if (work.text.trim() !== "") await desk.run();
}

/** @param {File[]} files */
async function playFiles(files) {
  await desk.add(await openFiles(engine, files));
  await desk.run();
}

async function playLink() {
  const link = location.hash;
  // From here on a reload must bring back the user's edits, and not the link again.
  history.replaceState(null, "", location.pathname + location.search);
  const { name, dialect, text } = await listingIn(link);
  if (dialect !== "" && !dialects.includes(dialect)) {
    throw new Error(`This link asks for the dialect “${dialect.slice(0, 20)}”, which this page does not have.`);
  }
  // Only the very same link gets the files that it made before.
  const known = shelf.works.find((work) => work.link === link && work.text === text && work.dialect === dialect);
  await (known ? desk.open(known) : desk.add(newWork(name || "shared.bas", text, { dialect, link })));
  await desk.run();
}

async function share() {
  const field = find("link", HTMLInputElement);
  field.value = new URL(await fragmentOf(desk.work), location.href).href;
  const aboutFiles = desk.work.files.size > 0 ? " Its files are not in it: download those from Files." : "";
  find("share-note", HTMLElement).textContent = `The listing itself is in the link, and nothing is uploaded.${aboutFiles}`;
  find("copy-link", HTMLButtonElement).textContent = "Copy";
  find("share-dialog", HTMLDialogElement).showModal();
  field.select();
}

async function copyLink() {
  const field = find("link", HTMLInputElement);
  const copier = find("copy-link", HTMLButtonElement);
  try {
    await navigator.clipboard.writeText(field.value);
    copier.textContent = "Copied";
  } catch {
    field.select();
    copier.textContent = "Press Ctrl+C";
  }
}

async function forget() {
  const { work } = desk;
  const question = isExample(work) ? `Undo your changes to ${work.name}, and delete its files?` : `Delete ${work.name} and its files?`;
  if (!confirm(question)) return;
  await desk.computer.stop();
  await shelf.forget(work);
  const original = examples.find((example) => example.id === work.id);
  await play(original ? structuredClone(original) : allWorks()[0]);
}

/** @param {File[]} chosen */
async function addFiles(chosen) {
  const files = await readFiles(engine, chosen);
  const taken = [...files.keys()].filter((name) => desk.work.files.has(name));
  if (taken.length > 0 && !confirm(`Replace ${taken.join(", ")}?`)) return;
  await desk.refit((work) => files.forEach((bytes, name) => work.files.set(name, bytes)));
}

/** @param {string} buttonId @param {string} fieldId @param {(files: File[]) => unknown} take */
function connectChooser(buttonId, fieldId, take) {
  const field = find(fieldId, HTMLInputElement);
  onClick(buttonId, () => field.click());
  field.addEventListener("change", () => {
    const files = [...(field.files ?? [])];
    field.value = "";
    if (files.length > 0) act(() => take(files));
  });
}

function connectButtons() {
  const stem = () => desk.work.name.replace(/\.\w{1,4}$/, "");
  onClick("run", () => act(() => desk.run()));
  onClick("new", () => act(() => desk.add(newWork("untitled.bas", "")).then(() => desk.editor.focus())));
  onClick("share", () => act(share));
  onClick("copy-link", copyLink);
  onClick("close-share", () => find("share-dialog", HTMLDialogElement).close());
  onClick("dismiss", () => notify(""));
  onClick("forget", () => act(forget));
  onClick("download-listing", () => download(`${stem()}.bas`, desk.work.text));
  onClick("download-screenshot", () => act(async () => download(`${stem()}.png`, await engine.call("screenshot"))));
  connectChooser("open", "chooser", playFiles);
  connectChooser("add-files", "file-adder", addFiles);
  const dialect = find("dialect", HTMLSelectElement);
  dialect.addEventListener("change", () => {
    const { value } = dialect;
    act(() => desk.refit((work) => (work.dialect = value)));
  });
  const name = find("name", HTMLInputElement);
  name.addEventListener("change", () => {
    desk.work.name = name.value.trim() || desk.work.name;
    shelf.keep(desk.work);
    showShelf();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) act(() => desk.run());
  });
  addEventListener("hashchange", () => isLink(location.hash) && act(playLink));
}

function connectDropAndPaste() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("is-drop-target");
  });
  addEventListener("dragleave", () => document.body.classList.remove("is-drop-target"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("is-drop-target");
    if (!hasFiles(event)) return;
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    act(() => playFiles(files));
  });
  addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    const text = event.clipboardData?.getData("text") ?? "";
    const isOnScreen = desk.computer.hasFocus();
    const isInField = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    const looksLikeListing = /^\s*\d+ *[A-Za-z?']/m.test(text);
    if (files.length > 0) act(() => playFiles(files));
    else if (isOnScreen && !looksLikeListing) desk.computer.type(text);
    else if (text !== "" && (isOnScreen || !isInField)) act(() => playFiles([new File([text], "pasted.bas")]));
    else return;
    event.preventDefault();
  });
}

async function loadExamples() {
  const response = await fetch("examples.json");
  if (!response.ok) throw new Error(`The examples could not be loaded: the server answered ${response.status}.`);
  /** @type {Record<string, string>} */
  const texts = await response.json();
  const names = new Set([...TITLES.keys(), ...Object.keys(texts)]);
  examples = [...names].map((name) => newWork(name, texts[name], { id: name }));
}

async function start() {
  [dialects] = await Promise.all([desk.computer.prepare(), loadExamples(), shelf.load()]);
  find("dialect", HTMLSelectElement).append(new Option("Detect", ""), ...dialects.map((name) => new Option(name, name)));
  const last = lastOpened();
  const works = allWorks();
  await desk.open(works.find((work) => work.id === last) ?? works[0]);
  if (isLink(location.hash)) await playLink();
  else if (desk.work.text.trim() !== "") await desk.run();
}

connectTabs();
connectButtons();
connectDropAndPaste();
desk.inTurn(start);
