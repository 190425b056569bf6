import { InvalidArgumentError } from "@commander-js/extra-typings";
import { parseBytes } from "@lakehouse/runtime/bytes";
import { durationIn, positiveInteger } from "../arguments.ts";
import type { Program } from "../command.ts";
import { printMessages } from "../output/print.ts";

const orDefault = (parse: (text: string) => number) => (text: string) => (text === "default" ? 0 : parse(text));

function size(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined) throw new InvalidArgumentError("Expected a size such as 512MB or 8GiB.");
  return bytes;
}

const fields = ["memoryBytes", "spillBytes", "threads", "timeSeconds"];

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
      const changes = Object.keys(options).length > 0;
      const answer = await (changes
        ? lake.limits.updateLimits({ memoryBytes, spillBytes, threads, timeSeconds })
        : lake.limits.getLimits());
      await printMessages(format, answer.limits ? [answer.limits] : [], fields);
    });
}
