/** Every check but the tests. All of them run, so that one failure doesn't hide another. */
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findViolations } from "./boundaries.ts";
import { findLayerViolations } from "./layers.ts";

process.chdir(join(import.meta.dirname, ".."));

/** Each check answers with its complaints. */
type Check = () => string[];

function run(program: string, ...args: string[]): string[] {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0 ? [] : [`${program} ${args.join(" ")} failed`];
}

function files(): string[] {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  if (status !== 0) throw new Error("The checks need a git checkout.");
  return stdout.split("\0").filter((file) => existsSync(file));
}

function boundaries(): string[] {
  const all = files();
  const manifests = all.filter((file) => file.endsWith("/package.json"));
  const workspace = new Map(manifests.map((file) => [JSON.parse(readFileSync(file, "utf8")).name, dirname(file)]));
  const code = all.filter((file) => /\.[cm]?[jt]sx?$/.test(file));
  const sources = new Map(code.map((file) => [file, readFileSync(file, "utf8")]));
  return [
    ...[...sources].flatMap(([file, source]) => findViolations(file, source, workspace)),
    ...findLayerViolations(sources),
  ];
}

/** Compares with the files as they were, not with git, so that it also works on uncommitted changes. */
function drift(): string[] {
  const digests = () => new Map(files().map((file) => [file, hash("sha256", readFileSync(file))]));
  const before = digests();
  const failures = run("node", "scripts/generate.ts");
  const after = digests();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((f) => before.get(f) !== after.get(f));
  return [...failures, ...changed.map((file) => `${file} was out of date, and has been generated again`)];
}

const checks: Record<string, Check> = {
  "format and lint": () => run("biome", "ci", "--error-on-warnings"),
  types: () => [".", "clients/console"].flatMap((project) => run("tsc", "--project", project)),
  protos: () => run("buf", "lint"),
  "import boundaries": boundaries,
  "generated files": drift,
};

for (const [name, check] of Object.entries(checks)) {
  const complaints = check();
  console.log([`${complaints.length > 0 ? "FAILED" : "ok"}: ${name}`, ...complaints].join("\n  "));
  if (complaints.length > 0) process.exitCode = 1;
}
