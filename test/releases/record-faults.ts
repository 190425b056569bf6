/**
 * `npm run record-faults -- CHECKOUT` has the release in that folder store what each entry in the list of faults is
 * given. Run it after adding or changing one.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { lakeGround } from "../e2e/harness/fault-grounds.ts";
import { faults, setUp } from "../e2e/harness/faults.ts";
import type { Lake } from "../e2e/harness/lake.ts";
import { makeTokensLast, storeLake } from "./stored-lake.ts";

const checkout = resolve(process.argv[2] ?? "");
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));

await storeLake(join(import.meta.dirname, version, "faults.tar.gz"), checkout, async (lake) => {
  for (const fault of faults.filter(({ unstored }) => !unstored)) {
    await setUp(lakeGround({ admin: lake.admin } as Lake), fault).catch((cause) => {
      throw new Error(`${version} can't store ${fault.name}. Give that entry an \`unstored\`.`, { cause });
    });
  }
  await makeTokensLast(lake.controlUrl);
  writeFileSync(join(lake.dir, "credentials.json"), JSON.stringify({ administrator: lake.administrator }));
  return [];
});
