import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { Limits } from "@lakehouse/proto/v1";
import { parseBytes } from "@lakehouse/runtime/bytes";
import { durationIn, positiveInteger } from "../arguments.ts";
import type { Program } from "../command.ts";
import { printMessages } from "../output/print.ts";
import { noteRemoved } from "../safety.ts";

const orDefault = (parse: (text: string) => number) => (text: string) => (text === "default" ? 0 : parse(text));

function size(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined) throw new InvalidArgumentError("Expected a size such as 512MB or 8GiB.");
  return bytes;
}

const fields = ["memoryBytes", "spillBytes", "threads", "timeSeconds"] as const;

const partsOf = (limits: Limits | undefined): string[] =>
  fields.flatMap((field) => (limits?.[field] ? `the limit ${field} ${limits[field]}` : []));

export function addLimitCommands(program: Program): void {
  program
    .command("limits")
    .summary("Show or change each statement's limits")
    .description("Show or change each statement's limits. With `default`, shown as 0, the services' settings apply")
    .option("--memory <size>", "such as 8GB", orDefault(size))
    .option("--spill <size>", "such as 100GB", orDefault(size))
    .option("--threads <n>", "such as 8", orDefault(positiveInteger))
    .option("--time <time>", "such as 2h", orDefault(durationIn("s")))
    .withLake(async ({ lake, format }, options) => {
      const { memory, spill, threads, time: timeSeconds } = options;
      const memoryBytes = memory === undefined ? undefined : BigInt(memory);
      const spillBytes = spill === undefined ? undefined : BigInt(spill);
      const { limits: before } = await lake.limits.getLimits();
      const change = { memoryBytes, spillBytes, threads, timeSeconds, ifVersion: before?.version };
      const limits = Object.keys(options).length > 0 ? (await lake.limits.updateLimits(change)).limits : before;
      noteRemoved(partsOf(before), partsOf(limits));
      await printMessages(format, limits ? [limits] : [], [...fields]);
    });
}
