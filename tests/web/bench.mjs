// Times the benchmark's workloads in the page and with the command, in processor time, and checks that they agree.
// The page's time is that of its whole browser process, so it includes showing the screen.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { openBrowser, ROOT } from "./support.mjs";

const TRIES = 3;
const BASIC = process.env.BASIC ?? join(ROOT, "target/release/basic");
const FOLDER = join(ROOT, "benches/workloads");

/** Names after the command narrow it to those workloads. @param {string} file */
function isWanted(file) {
  const names = process.argv.slice(2);
  return file.endsWith(".bas") && (names.length === 0 || names.includes(file.slice(0, -4)));
}

/** @param {string} path */
function runNatively(path) {
  const script = 'TIMEFORMAT="%U %S"; time "$0" "$1"';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", script, BASIC, path], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  const [user, system] = stderr.split(" ").map(Number);
  return { seconds: user + system, answer: stdout.trim() };
}

const { browser, visit, close } = await openBrowser();
const tools = await browser.newBrowserCDPSession();

async function pageSeconds() {
  const { processInfo } = await tools.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

/** @type {number[]} */
const ratios = [];
console.log("| Workload | Page | Command | Multiple |\n| --- | --- | --- | --- |");
await visit(async (user) => {
  await user.press("Full speed");
  for (const name of readdirSync(FOLDER).filter(isWanted)) {
    await user.write(readFileSync(join(FOLDER, name), "utf8"));
    let [page, command] = [Infinity, Infinity];
    for (let round = 0; round < TRIES; round++) {
      const native = runNatively(join(FOLDER, name));
      const before = await pageSeconds();
      await user.page.evaluate(async () => {
        const stop = /** @type {HTMLButtonElement} */ (document.getElementById("stop"));
        document.getElementById("run")?.click();
        await new Promise((done) => new MutationObserver(() => stop.disabled && done(0)).observe(stop, { attributes: true }));
      });
      page = Math.min(page, (await pageSeconds()) - before);
      command = Math.min(command, native.seconds);
      assert.equal((await user.sees(/\S/)).trim(), native.answer);
    }
    ratios.push(page / command);
    console.log(`| ${name.slice(0, -4)} | ${page.toFixed(2)} s | ${command.toFixed(2)} s | ${(page / command).toFixed(1)} |`);
  }
});
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`Geometric mean ${mean.toFixed(1)}, worst ${Math.max(...ratios).toFixed(1)}`);
await close();
