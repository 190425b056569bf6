/** The lakes that the user has logged in to, kept in one file that only they can read. */
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CommandError } from "./failure.ts";

export interface Profile {
  url: string;
  token: string;
}

export interface Profiles {
  current?: string;
  profiles: Map<string, Profile>;
}

function pathOf({ XDG_CONFIG_HOME, HOME }: NodeJS.ProcessEnv): string | undefined {
  const folder = XDG_CONFIG_HOME || (HOME && join(HOME, ".config"));
  return folder ? join(folder, "lakehouse", "profiles.json") : undefined;
}

export function readProfiles(environment: NodeJS.ProcessEnv): Profiles {
  const path = pathOf(environment);
  const text = path && readIfPresent(path);
  try {
    const { current, profiles = {} } = JSON.parse(text ?? "{}");
    return { current, profiles: new Map(Object.entries(profiles)) };
  } catch {
    throw new CommandError(`${path} is not valid JSON.`, "Mend it, or delete it and log in again.");
  }
}

export function writeProfiles(environment: NodeJS.ProcessEnv, { current, profiles }: Profiles): void {
  const path = pathOf(environment);
  if (!path) throw new CommandError("There is nowhere to keep the profile.", "Set HOME or XDG_CONFIG_HOME.");
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${JSON.stringify({ current, profiles: Object.fromEntries(profiles) }, null, 2)}\n`, {
    mode: 0o600,
  });
  renameSync(draft, path);
}

export function namedProfile({ profiles }: Profiles, name: string): Profile {
  const profile = profiles.get(name);
  if (!profile)
    throw new CommandError(
      `There is no profile "${name}".`,
      "`lakehouse profile list` shows yours, and `lakehouse login URL` makes one.",
    );
  return profile;
}

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
