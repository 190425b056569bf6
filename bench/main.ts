/** Prints a table of ratios to a bare DuckDB, measured in one run. docs/performance.md has the method. */

import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { changeFeed } from "./change-feed.ts";
import { binaryCopies, copyMemory } from "./copy.ts";
import { nested, trail } from "./growth.ts";
import { lineage } from "./lineage.ts";
import { printRow, tableHead } from "./measure.ts";
import { idleMemory } from "./memory.ts";
import { neighbour } from "./neighbour.ts";
import { shares } from "./shares.ts";
import { caches, largeProject, pointReads } from "./small-reads.ts";
import { setStage } from "./stage.ts";
import { systemViews } from "./system-views.ts";
import { tpch } from "./tpch.ts";
import { wire } from "./wire.ts";
import { inserts, keys, load } from "./writes.ts";

const parts = {
  reads: pointReads,
  inserts,
  keys,
  tpch,
  large: largeProject,
  load,
  shares,
  wire,
  copy: binaryCopies,
  "copy-memory": copyMemory,
  caches,
  neighbour,
  lineage,
  nested,
  trail,
  "system-views": systemViews,
  "change-feed": changeFeed,
  idle: idleMemory,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { separate: { type: "boolean", default: false }, scale: { type: "string", default: "1" } },
});
const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${Object.keys(parts).join(", ")}.`);

await using stage = await setStage(values.separate);
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${values.separate ? "Separate processes" : "lakehouse dev"}, on ${machine}.\n\n${tableHead}`);
for (const [name, part] of Object.entries(parts)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for await (const row of part(stage, Number(values.scale))) console.log(printRow(row));
}
