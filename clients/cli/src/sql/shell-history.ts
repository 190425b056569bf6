/** The lines typed in the shell, in a file that only their user can read. The shell works without it. */
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

export const historySize = 1000;

const path = () => join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "lakehouse/history");

/** Newest first. */
export function loadHistory(): string[] {
  try {
    const lines = readFileSync(path(), "utf8").split("\n").filter(Boolean);
    const kept = lines.slice(-historySize);
    if (lines.length > 2 * historySize) writeFileSync(path(), `${kept.join("\n")}\n`);
    return kept.reverse();
  } catch {
    return [];
  }
}

/** Appends, so that several shells can share the file. */
export function remember(line: string): void {
  if (!line.trim()) return;
  try {
    mkdirSync(dirname(path()), { recursive: true, mode: 0o700 });
    appendFileSync(path(), `${line}\n`, { mode: 0o600 });
  } catch {
    // A read-only home costs the history and nothing else.
  }
}
