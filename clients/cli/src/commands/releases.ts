import type { Command } from "@commander-js/extra-typings";
import { dotted, tableOrColumn } from "../arguments.ts";
import type { GlobalOptions } from "../context.ts";
import { note, printList, printMessages, warn } from "../output/print.ts";

const fields = ["schema", "table", "column", "source", "tag", "releasedBy", "createTime"];

export function addReleaseCommands(policy: Command<[], Record<never, never>, GlobalOptions>): void {
  const onObject = (name: string, description: string, sourceHelp: string) =>
    policy
      .subcommand(name, description)
      .argument("<schema.table[.column]>", "", tableOrColumn)
      .option("--source <schema.table>", sourceHelp);
  onObject(
    "release",
    "Free a derived column from your masks, or a held table from your filters",
    "only from this table's policies; this also lifts a filter that applies",
  ).withLake(async ({ lake, project, format }, object, { source }) => {
    const { releases, warnings } = await lake.releases.createRelease({ project, ...object, source });
    await printMessages(format, releases, fields);
    note(`Released ${dotted(object)}, and what is built from it.`);
    warn(warnings);
  });
  onObject("unrelease", "Take a release back", "only the release from this table's policies").withLake(
    async ({ lake, project, format }, object, { source }) => {
      const { releases } = await lake.releases.deleteRelease({ project, ...object, source });
      await printMessages(format, releases, fields);
      note(`Took back the release of ${dotted(object)}.`);
    },
  );
  policy
    .subcommand("releases", "List the releases from your policies, and those of your tables")
    .argument("[schema[.table]]", "only those in this")
    .withLake(({ lake, project, format }, within) =>
      printList(format, lake.releases.listReleases, { project, ...within }, fields),
    );
  policy
    .subcommand("held", "List the derived tables that your filters hold")
    .withLake(({ lake, project, format }) =>
      printList(format, lake.releases.listHeldTables, { project }, ["schema", "table", "source", "tag"]),
    );
}
