import { listItems } from "@lakehouse/client";
import type { Program } from "../command.ts";
import { printMessages } from "../output/print.ts";

export function addUpgradeReportCommand(program: Program): void {
  program
    .subcommand("upgrade-report", "List the tables that the upgrade from 0.1.0 protected, or could not trace")
    .withLake(({ lake, project, format }) =>
      printMessages(format, listItems(lake.upgrades.listUpgradedTables, { project }), [
        "schema",
        "table",
        "maskedColumns",
        "filtered",
        "held",
        "traced",
      ]),
    );
}
