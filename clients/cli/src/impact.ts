/** Says what a policy or a tag does to derived tables, and to their writers. */
import type { Impact } from "@lakehouse/proto/v1";
import { dotted } from "./arguments.ts";
import type { Format } from "./output/formats.ts";
import { counted, note, printMessages, warn } from "./output/print.ts";

export const dryRunHelp =
  "list the derived tables that it would reach and the writers that it would stop, and change nothing";

const maxNames = 10;

function listed(names: string[]): string {
  const rest = names.length - maxNames;
  return names.slice(0, maxNames).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** A dry run's tables are its data. After a change they are only summed up. */
export async function reportImpact(format: Format, impact: Impact | undefined, dryRun = false): Promise<void> {
  if (!impact) return;
  const { tables, writers, hiddenWriterCount } = impact;
  const does = (verb: string): string => (dryRun ? `It would ${verb}` : `It now ${verb}s`);
  if (dryRun) {
    const fields = ["schema", "table", "filtered", "held", "maskedColumns", "blankedColumns"];
    await printMessages(format, format === "json" ? [impact] : tables, fields);
    note("This was a dry run. Nothing was changed.");
  } else if (tables.length > 0) {
    note(`It reaches ${counted(tables.length, "derived table")}: ${listed(tables.map(dotted))}.`);
  }
  const held = tables.filter((table) => table.held).map(dotted);
  const stopped = [
    ...writers.map(({ kind, name }) => `the ${kind} ${name}`),
    ...(hiddenWriterCount > 0 ? [`${counted(hiddenWriterCount, "writer")} that you may not see`] : []),
  ];
  if (held.length > 0) warn([`${does("hold")} ${listed(held)}. Free each with "lakehouse policy release".`]);
  if (stopped.length > 0) warn([`${does("stop")} ${stopped.join(", ")}. Exempt each, or let it accept narrowed data.`]);
}
