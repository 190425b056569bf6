/**
 * Runs Postgres's programs as a non-root user, since they refuse root. The data, and even the programs, may be under a
 * folder that only root can enter, and whose permissions we must not change.
 */
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { StartupError } from "@lakehouse/runtime";
import { type Tethered, tether } from "./tether.ts";

export interface Runner {
  /** The server's folder, as its programs must spell it. */
  home: string;
  /** The user who must own the files that the programs read, if that isn't the current user. */
  owner?: Owner;
  run(program: "initdb" | "postgres", args: string[]): Tethered;
}

interface Owner {
  uid: number;
  gid: number;
}

interface Way {
  home: string;
  prefix?: string[];
  options?: Owner & { folder?: string };
}

/** From the least privilege to the most. */
function waysToLeaveRoot(dir: string, owner: Owner): Way[] {
  const keeping = (capability: string): Way => ({
    home: dir,
    prefix: [
      "setpriv",
      `--reuid=${owner.uid}`,
      `--regid=${owner.gid}`,
      "--clear-groups",
      `--inh-caps=+${capability}`,
      `--ambient-caps=+${capability}`,
      // Without this, access(2) ignores the capability.
      "--securebits=+no_setuid_fixup",
    ],
  });
  return [
    { home: dir, options: owner },
    // A path through an open descriptor skips the permission checks on the folders above it.
    { home: "/proc/self/fd/3", options: { ...owner, folder: dir } },
    keeping("dac_read_search"),
    // Containers are seldom given the capability above, and usually this one.
    keeping("dac_override"),
  ];
}

/** Returns the folder's owner. A folder that root owns is first given to `nobody`. */
function handOver(dir: string): Owner {
  if (statSync(dir).uid === 0) {
    const id = (flag: string) => execFileSync("id", [flag, "nobody"], { encoding: "utf8" }).trim();
    execFileSync("chown", ["-hR", `${id("-u")}:${id("-g")}`, dir]);
  }
  const { uid, gid } = statSync(dir);
  return { uid, gid };
}

export async function chooseRunner(bin: string, dir: string, log: string): Promise<Runner> {
  // None of our own variables: they hold keys, and the user's PG* ones would redirect the server.
  const env = { PATH: process.env.PATH, LC_ALL: "C" };
  const start = ({ prefix = [], options }: Way, command: string[]) =>
    tether([...prefix, ...command], { log, stopSignal: "INT", cwd: "/", env, ...options });
  const runner = (way: Way, owner?: Owner): Runner => ({
    home: way.home,
    owner,
    run: (program, args) => start(way, [join(bin, program), ...args]),
  });
  if (process.getuid?.() !== 0) return runner({ home: dir });

  const owner = handOver(dir);
  for (const way of waysToLeaveRoot(dir, owner)) {
    const probe = ["/bin/sh", "-c", 'test -x "$1" && test -w "$2"', "probe", join(bin, "postgres"), way.home];
    if (await start(way, probe).exited) return runner(way, owner);
  }
  throw new StartupError(
    `Postgres refuses to run as root, and no other user can reach ${bin} and ${dir}: run as an ordinary user, or install setpriv (util-linux).`,
  );
}
