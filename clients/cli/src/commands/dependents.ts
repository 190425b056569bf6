import { Argument } from "@commander-js/extra-typings";
import type { Program } from "../command.ts";
import { note, printMessages } from "../output/print.ts";

const kinds = ["principal", "group", "secret", "remote", "source", "share", "tag-policy", "schema", "table"];

export function addDependentCommands(program: Program): void {
  program
    .subcommand("dependents", "List what would stop working if something were deleted or disabled")
    .addArgument(new Argument("<kind>").choices(kinds))
    .argument("<name>", "a table's or a view's is SCHEMA.TABLE")
    .withLake(async ({ lake, project, format }, kind, name) => {
      const { dependents, hiddenCount } = await lake.dependents.listDependents({
        project,
        kind: kind.replace("-", " "),
        name,
      });
      await printMessages(format, dependents, ["project", "kind", "name", "effect"]);
      if (hiddenCount > 0) note(`And ${hiddenCount} that you may not see.`);
    });
}
