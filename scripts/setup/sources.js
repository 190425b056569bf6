/** The places from which a program can be had. Each leaves it in `<prefix>/bin`, and installs nothing elsewhere. */
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ask, emptyFolder, onPath, run } from "./shell.js";

/** @typedef {import("./needs.js").Source} Source */

const isRoot = process.getuid?.() === 0;

/**
 * @param {string} prefix
 * @param {string} spec
 * @returns {Source}
 */
export function conda(prefix, spec) {
  const client = () => ["micromamba", "mamba", "conda"].flatMap(onPath)[0];
  return {
    name: "conda-forge",
    available: () => Boolean(client()),
    install() {
      rmSync(prefix, { recursive: true, force: true });
      const channel = ["--override-channels", "--channel", "conda-forge"];
      return run(client() ?? "", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, spec]);
    },
  };
}

/**
 * @param {string} prefix
 * @param {string} name
 * @param {string} version
 * @returns {Source}
 */
export function npm(prefix, name, version) {
  return {
    name: "npm",
    available: () => onPath("npm").length > 0,
    async install() {
      const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"];
      // An npm that is packing or installing Lakehouse passes its own options down.
      const here = ["--prefix", emptyFolder(prefix), "--global=false", "--dry-run=false"];
      await run("npm", ["install", ...here, ...quiet, `${name}@${version}`]);
      symlinkSync("node_modules/.bin", join(prefix, "bin"));
    },
  };
}

/** @param {string} text */
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * Unpacks a package, and what it lacks here, without installing it: that needs no root, and starts no service.
 * @param {string} prefix
 * @param {() => string} packageName
 * @param {string[]} programs Each by its name, or by its path under `/usr`.
 * @returns {Source}
 */
export function apt(prefix, packageName, programs) {
  const lacking = () => {
    const plan = ask("apt-get", ["--simulate", "--no-install-recommends", "--reinstall", "install", packageName()]);
    return plan.match(/(?<=^Inst )\S+/gm) ?? [];
  };
  return {
    name: "apt",
    available: () => onPath("apt-get").length > 0,
    async install() {
      const downloads = emptyFolder(join(emptyFolder(prefix), "downloads"));
      const download = () => run("apt-get", ["download", ...lacking()], { cwd: downloads });
      await download().catch(async (error) => {
        if (!isRoot) throw error;
        // The machine's lists of packages may be missing or old.
        await run("apt-get", ["update"]);
        await download();
      });
      for (const file of readdirSync(downloads)) await run("dpkg-deb", ["--extract", join(downloads, file), prefix]);
      rmSync(downloads, { recursive: true });

      const usr = join(prefix, "usr");
      const files = readdirSync(usr, { recursive: true, encoding: "utf8" });
      // PulseAudio, which Chromium links to, keeps a library in a folder of its own.
      const libraries = files
        .filter((path) => /^lib\/[^/]+-linux-[^/]+(\/pulseaudio)?$/.test(path))
        .map((path) => join(usr, path));
      mkdirSync(join(prefix, "bin"), { recursive: true });
      for (const program of programs) {
        const path = join(usr, files.find((file) => file.endsWith(`bin/${program}`)) ?? program);
        if (!existsSync(path)) throw new Error(`the package has no ${program}`);
        const script = `#!/bin/sh\nLD_LIBRARY_PATH=${quote(libraries.join(":"))} exec ${quote(path)} "$@"\n`;
        writeFileSync(join(prefix, "bin", basename(program)), script, { mode: 0o755 });
      }
    },
  };
}
