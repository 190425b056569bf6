/** `npm run record-release` stores, in a folder named for this version, what later releases are held to. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { backUp } from "../e2e/harness/backups.ts";
import { repository } from "../e2e/harness/programs.ts";
import { askLake, fillLake } from "./sample-lake.ts";
import { makeTokensLast, storeLake } from "./stored-lake.ts";
import { surface } from "./surface.ts";

const { version } = JSON.parse(readFileSync(join(repository, "package.json"), "utf8"));
const release = join(import.meta.dirname, version);

async function recordLake(): Promise<void> {
  await storeLake(join(release, "lake.tar.gz"), repository, async ({ url, dir, admin, administrator, controlUrl }) => {
    const credentials = { administrator, ...(await fillLake(admin)) };
    await makeTokensLast(controlUrl);
    writeFileSync(join(release, "answers.json"), JSON.stringify(await askLake(url, credentials, join(dir, "scratch"))));
    writeFileSync(join(dir, "credentials.json"), JSON.stringify(credentials));
    renameSync((await backUp(admin)).location, join(dir, "backup"));
    return ["backup"];
  });
}

// It fails for a version that has been recorded.
mkdirSync(release);
try {
  const image = ["build", "--exclude-source-info", "--path", "proto/lakehouse", "-o", join(release, "protos.binpb.gz")];
  execFileSync("buf", image, { cwd: repository });
  writeFileSync(join(release, "surface.txt"), `${(await surface()).join("\n")}\n`);
  await recordLake();
  execFileSync("biome", ["format", "--write", release], { cwd: repository });
} catch (error) {
  rmSync(release, { recursive: true });
  throw error;
}
