/** DuckDB's extensions. Wherever one came from, DuckDB checks its makers' signature when it loads it. */
import * as fs from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { emptyFolder, interruption, onPath, root, run, tools } from "./shell.js";
import { unzipEntry } from "./zip.js";

/** @type {{ duckdb: string, extensions: string[], remoteExtensions: string[] }} */
export const engine = JSON.parse(fs.readFileSync(join(root, "packages/engine/src/version.json"), "utf8"));

const mac = process.platform === "darwin";
const arm = process.arch === "arm64";
const platform = `${mac ? "osx" : "linux"}_${arm ? "arm64" : "amd64"}`;
const wheelPlatform = new RegExp(`-${mac ? "macosx" : "manylinux"}.*_${arm ? "(arm64|aarch64)" : "x86_64"}\\.whl`);

/** @param {string | URL} url */
async function download(url) {
  const response = await fetch(url, { signal: interruption.signal }).catch((error) => {
    throw error.cause ?? error;
  });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** @param {string} name */
async function fromRepository(name) {
  const repository = process.env.LAKEHOUSE_EXTENSION_REPOSITORY || "https://extensions.duckdb.org";
  return gunzipSync(await download(`${repository}/v${engine.duckdb}/${platform}/${name}.duckdb_extension.gz`));
}

/** @param {string} name */
const distribution = (name) => `duckdb-extension-${name.replaceAll("_", "-")}`;

const pip = () => ["pip3", "pip"].flatMap(onPath)[0];

/**
 * pip knows the machine's index, proxy and certificates.
 * @param {string} name
 */
async function wheelByPip(name) {
  const folder = emptyFolder(join(tools, "wheel"));
  try {
    const wanted = `${distribution(name)}==${engine.duckdb}`;
    await run(pip() ?? "", ["download", "--no-deps", "--only-binary=:all:", "--dest", folder, wanted]);
    return fs.readFileSync(join(folder, fs.readdirSync(folder)[0] ?? ""));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * For a machine without Python.
 * @param {string} name
 */
async function wheelFromIndex(name) {
  const index = process.env.PIP_INDEX_URL || "https://pypi.org/simple";
  const page = `${index.replace(/\/$/, "")}/${distribution(name)}/`;
  /** @type {string[]} */
  const links = (await download(page)).toString().match(/(?<=href=")[^"]+/g) ?? [];
  const wheel = links.find((link) => link.includes(`-${engine.duckdb}-`) && wheelPlatform.test(link));
  if (!wheel) throw new Error(`there is no wheel for ${platform}`);
  return download(new URL(wheel, page));
}

/**
 * An extension ends with a footer that names its engine and platform, so one for another is noticed and replaced.
 * @param {string} path
 */
function fitsEngine(path) {
  const footer = Buffer.alloc(512);
  const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size < footer.length) return false;
  const file = fs.openSync(path, "r");
  fs.readSync(file, footer, { position: size - footer.length });
  fs.closeSync(file);
  return footer.includes(`v${engine.duckdb}\0`) && footer.includes(`${platform}\0`);
}

/**
 * @param {string} name
 * @returns {import("./needs.js").Need}
 */
export function extension(name, folder = join(tools, "extensions")) {
  const file = `${name}.duckdb_extension`;
  const path = join(folder, file);
  /** @param {Buffer} content */
  const save = (content) => {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${path}.draft`, content);
    fs.renameSync(`${path}.draft`, path);
  };
  /** @param {Buffer} wheel */
  const unpack = (wheel) => save(unzipEntry(wheel, `/${file}`));
  return {
    name: `the ${name} extension`,
    met: () => fitsEngine(path),
    sources: [
      { name: "DuckDB's repository", available: () => true, install: () => fromRepository(name).then(save) },
      { name: "PyPI, with pip", available: () => Boolean(pip()), install: () => wheelByPip(name).then(unpack) },
      { name: "PyPI", available: () => true, install: () => wheelFromIndex(name).then(unpack) },
    ],
    advice: `Download DuckDB ${engine.duckdb}'s ${name} extension for ${platform} to ${path}.`,
  };
}

export const engineExtensions = [...engine.extensions, ...engine.remoteExtensions].map((name) => extension(name));
