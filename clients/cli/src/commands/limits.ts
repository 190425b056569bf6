import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { Limits } from "@lakehouse/proto/v1";
import { parseBytes } from "@lakehouse/runtime/bytes";
import { durationIn, positiveInteger } from "../arguments.ts";
import type { Program } from "../command.ts";
import { note, printMessages } from "../output/print.ts";
import { noteRemoved } from "../safety.ts";

const orDefault = (parse: (text: string) => number) => (text: string) => (text === "default" ? 0 : parse(text));

function size(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined) throw new InvalidArgumentError("Expected a size such as 512MB or 8GiB.");
  return bytes;
}

const fields = ["memoryBytes", "spillBytes", "threads", "timeSeconds", "concurrency"] as const;

const partsOf = (limits: Limits | undefined): string[] =>
  fields.flatMap((field) => (limits?.[field] ? `the limit ${field} ${limits[field]}` : []));

export function addLimitCommands(program: Program): void {
  program
    .command("limits [who]")
    .summary("Show or change each statement's limits")
    .description(
      "Show or change the limits of the lake, of a principal, or of each member of group:NAME. A principal's own win over the lowest of its groups', those over the lake's, and those over the services' settings. `default`, shown as 0, removes one",
    )
    .option("--memory <size>", "such as 8GB", orDefault(size))
    .option("--spill <size>", "such as 100GB", orDefault(size))
    .option("--threads <n>", "such as 8", orDefault(positiveInteger))
    .option("--time <time>", "such as 2h", orDefault(durationIn("s")))
    .option("--concurrency <n>", "a principal's statements at once on each query replica", orDefault(positiveInteger))
    .withLake(async ({ lake, format }, holder, options) => {
      const { memory, spill, threads, concurrency, time: timeSeconds } = options;
      const memoryBytes = memory === undefined ? undefined : BigInt(memory);
      const spillBytes = spill === undefined ? undefined : BigInt(spill);
      if (Object.keys(options).length > 0) {
        const { limits: before } = await lake.limits.getLimits({ holder });
        const change = { memoryBytes, spillBytes, threads, timeSeconds, concurrency, ifVersion: before?.version };
        noteRemoved(partsOf(before), partsOf((await lake.limits.updateLimits({ holder, ...change })).limits));
      }
      const { limits, overrides, effective } = await lake.limits.getLimits({ holder });
      await printMessages(format, limits ? [limits, ...overrides] : [], [...fields, "holder"]);
      const inForce = partsOf(effective);
      if (inForce.length > 0) note(`With its groups' and the lake's, it has ${inForce.join(", ")}.`);
    });
}
