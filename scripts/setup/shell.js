/** Where set-up puts things, and how it runs other programs. Set-up must work on Node 20, with no packages. */
import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
/** An installed package's folder may be read-only, and is replaced by each upgrade. */
export const tools = root.includes("/node_modules/") ? join(cache, "lakehouse") : join(root, ".tools");
/** Links to the programs that set-up chose. Commands run with it first on their PATH. */
export const toolsBin = join(tools, "bin");

/** Aborts when set-up is told to stop. */
export const interruption = new AbortController();

/** @param {string} message */
export const say = (message) => console.error(`set-up: ${message}`);

/**
 * Every executable of this name on the PATH, leaving out our own links.
 * @param {string} name
 */
export function onPath(name) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => resolve(folder) !== toolsBin);
  return folders
    .map((folder) => resolve(folder, name))
    .filter((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/**
 * What a quick command prints, or "" if it fails.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  // Outside the checkout and offline, so that a version manager's shim downloads nothing in order to answer.
  const env = { ...process.env, COREPACK_ENABLE_NETWORK: "0", LC_ALL: "C" };
  const { status, stdout } = spawnSync(program, args, { cwd: "/", env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

/**
 * Runs an installer. Its output is shown only if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options]
 * @returns {Promise<void>}
 */
export function run(program, args, { cwd = tools, env } = {}) {
  const { signal } = interruption;
  signal.throwIfAborted();
  const PATH = `${toolsBin}${delimiter}${process.env.PATH}`;
  const child = spawn(program, args, { cwd, env: { ...process.env, PATH, ...env }, stdio: "pipe", signal });
  child.stdin.end();
  let output = "";
  /** @param {unknown} text */
  const keep = (text) => {
    output = (output + text).slice(-2000);
  };
  child.on("error", keep);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", keep);
  return new Promise((done, fail) => {
    child.once("close", (code) => (code === 0 ? done() : fail(new Error(`${program} failed:\n${output.trim()}`))));
  });
}

/**
 * Points `.tools/bin/<name>` at `target`, with no moment at which it is missing.
 * @param {string} name
 * @param {string} target
 */
export function link(name, target) {
  const draft = join(tools, "link.draft");
  mkdirSync(toolsBin, { recursive: true });
  rmSync(draft, { force: true });
  symlinkSync(target, draft);
  renameSync(draft, join(toolsBin, name));
}

/** @param {string} folder */
export function emptyFolder(folder) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}
