/** The tree of commands, and how running one ends. */

import { type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import manifest from "../package.json" with { type: "json" };
import { LakeCommand, type Program } from "./command.ts";
import { addArrangementCommands } from "./commands/arrangements.ts";
import { addAskCommands } from "./commands/ask.ts";
import { addAuditorCommands } from "./commands/auditor.ts";
import { addBackupCommands } from "./commands/backup.ts";
import { addDependentCommands } from "./commands/dependents.ts";
import { addEraseCommand } from "./commands/erase.ts";
import { addEventCommands } from "./commands/events.ts";
import { addFileCommands } from "./commands/files.ts";
import { addGrantCommands } from "./commands/grants.ts";
import { addGroupCommands } from "./commands/groups.ts";
import { addHistoryCommands } from "./commands/history.ts";
import { addImportCommand } from "./commands/import.ts";
import { addJobCommands } from "./commands/jobs.ts";
import { addLaunchCommands } from "./commands/launch.ts";
import { addLayoutCommands } from "./commands/layout.ts";
import { addLimitCommands } from "./commands/limits.ts";
import { addLineageCommand } from "./commands/lineage.ts";
import { addLoadCommands } from "./commands/loads.ts";
import { addLoginCommands } from "./commands/login.ts";
import { addMaterializedViewCommands } from "./commands/materialized-views.ts";
import { addMountCommands } from "./commands/mounts.ts";
import { addPolicyCommands } from "./commands/policies.ts";
import { addPrincipalCommands } from "./commands/principals.ts";
import { addProjectCommands } from "./commands/projects.ts";
import { addProvenanceCommands } from "./commands/provenance.ts";
import { addPublishCommands } from "./commands/publish.ts";
import { addRetentionCommands } from "./commands/retention.ts";
import { addSecretCommands } from "./commands/secrets.ts";
import { addSessionCommands } from "./commands/sessions.ts";
import { addShareCommands } from "./commands/shares.ts";
import { addSqlCommand } from "./commands/sql.ts";
import { addStorageAccessCommand } from "./commands/storage-access.ts";
import { addTableCommands } from "./commands/tables.ts";
import { addTagCommands } from "./commands/tags.ts";
import { addTokenCommands } from "./commands/tokens.ts";
import { addUpgradeReportCommand } from "./commands/upgrade-report.ts";
import { addUpkeepCommands } from "./commands/upkeep.ts";
import { describeFailure, isInterruption } from "./failure.ts";
import { formats } from "./output/formats.ts";
import { note, printLines } from "./output/print.ts";

const families = [
  addSqlCommand,
  addAskCommands,
  addImportCommand,
  addLoadCommands,
  addLayoutCommands,
  addFileCommands,
  addTableCommands,
  addArrangementCommands,
  addMaterializedViewCommands,
  addUpkeepCommands,
  addRetentionCommands,
  addEraseCommand,
  addJobCommands,
  addHistoryCommands,
  addSessionCommands,
  addProvenanceCommands,
  addEventCommands,
  addAuditorCommands,
  addDependentCommands,
  addLineageCommand,
  addLoginCommands,
  addPrincipalCommands,
  addGroupCommands,
  addTokenCommands,
  addGrantCommands,
  addPolicyCommands,
  addTagCommands,
  addUpgradeReportCommand,
  addShareCommands,
  addPublishCommands,
  addStorageAccessCommand,
  addProjectCommands,
  addSecretCommands,
  addMountCommands,
  addLimitCommands,
  addBackupCommands,
  addLaunchCommands,
];

export function createProgram(): CommandUnknownOpts {
  const program: Program = new LakeCommand("lakehouse");
  program
    .description("A governed SQL warehouse on your own object storage.")
    .choice("--format <format>", "how data is printed", formats, "table")
    .option("--project <name>", "the project to work in, if not `lake`")
    .addOption(new Option("--profile <name>", "a lake that you have logged in to").env("LAKEHOUSE_PROFILE"))
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      "after",
      "\nIt connects to the profile named; or else to LAKEHOUSE_URL with LAKEHOUSE_TOKEN, the dev lake in this folder, or your last login.",
    );
  for (const add of families) add(program);
  program.subcommand("version", "Print the release").action(() => printLines([manifest.version]));
  return program;
}

/** Gives the exit code. */
export async function run(args: string[]): Promise<number> {
  // SQL that opens with a comment would pass for an option.
  const spared = args.map((arg) => (/^--(?![\w-]+=).*\n/.test(arg) ? ` ${arg}` : arg));
  // As a global option, it would swallow the `--version` with which some commands name a table's.
  if (spared[0] === "--version") spared[0] = "version";
  try {
    await createProgram().parseAsync(spared, { from: "user" });
    return 0;
  } catch (error) {
    note(describeFailure(error));
    return isInterruption(error) ? 130 : 1;
  }
}
