import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder that only its owner can enter, removed when the calling test ends. */
export function temporaryFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lakehouse-test-")));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
