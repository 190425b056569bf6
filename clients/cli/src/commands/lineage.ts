import type { LineageLink } from "@lakehouse/proto/v1";
import { tableOrColumn } from "../arguments.ts";
import type { Program } from "../command.ts";
import { printMessages, printRows } from "../output/print.ts";

export function addLineageCommand(program: Program): void {
  program
    .subcommand("lineage", "Show what a table or a column is built from, and what is built from it")
    .argument("<schema.table[.column]>", "", tableOrColumn)
    .withLake(async ({ lake, project, format }, object) => {
      const lineage = await lake.tables.getLineage({ project, ...object });
      if (format === "json") return printMessages(format, [lineage], []);

      // A view stores nothing, so what it reads is known only by name.
      const rowsOf = (side: string, links: LineageLink[], names: string[]) => [
        ...names
          .filter((name) => !object.column && !links.some(({ otherTable }) => otherTable === name))
          .map((name) => [side, "", name, "", "reads", true]),
        ...links.map((link) => [side, link.column, link.otherTable, link.otherColumn, link.kind, link.direct]),
      ];
      await printRows(
        format,
        ["side", "column", "otherTable", "otherColumn", "kind", "direct"],
        [
          ...rowsOf("source", lineage.sources, lineage.upstream),
          ...rowsOf("dependent", lineage.dependents, lineage.downstream),
        ],
      );
    });
}
