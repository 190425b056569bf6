/** What commands tell the user before they destroy something, and after they replace it. */
import { createInterface } from "node:readline/promises";
import type { Context } from "./context.ts";
import { CommandError } from "./failure.ts";
import { counted, note } from "./output/print.ts";

export const yesHelp = "don't ask first; a script is never asked";

/** Says what is about to happen and, at a terminal, asks whether to go on. A script goes on, as it can't answer. */
export async function confirm(consequences: string[], { yes }: { yes?: boolean }): Promise<void> {
  for (const text of consequences) note(text);
  if (consequences.length === 0 || yes || !process.stdin.isTTY || !process.stderr.isTTY) return;
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  if (!/^y(es)?$/i.test((await terminal.question("Go on? [y/N] ")).trim()))
    throw new CommandError("Nothing was changed.");
}

/** A line for each thing that depends on this one, under a count. None if nothing does. */
export async function dependentsOf({ lake, project }: Context, kind: string, name: string): Promise<string[]> {
  const { dependents, hiddenCount } = await lake.dependents.listDependents({ project, kind, name });
  const total = dependents.length + hiddenCount;
  if (total === 0) return [];
  return [
    `${counted(total, "thing")} ${total === 1 ? "depends" : "depend"} on ${name}:`,
    ...dependents.map((each) => {
      const elsewhere = each.project && each.project !== project ? ` in ${each.project}` : "";
      return `  ${each.kind} ${each.name}${elsewhere}: ${each.effect}`;
    }),
    ...(hiddenCount > 0 ? [`  ${hiddenCount} that you may not see`] : []),
  ];
}

/** `before` and `after` list a definition's parts in words, such as `the filter a > 1`. Empty parts don't count. */
export function noteRemoved(before: (string | undefined)[], after: (string | undefined)[]): void {
  for (const part of new Set(before)) if (part && !after.includes(part)) note(`Took away ${part}.`);
}

/** The first item that has this name, in any case. */
export async function findNamed<Item>(
  items: AsyncIterable<Item>,
  nameOf: (item: Item) => string,
  name: string,
): Promise<Item | undefined> {
  for await (const item of items) if (nameOf(item).toLowerCase() === name.toLowerCase()) return item;
  return undefined;
}

/** The `ifVersion` of a change that is made from what was just read, or from finding nothing. */
export const versionOf = (read: { version: string } | undefined): string => read?.version ?? "none";
