import type { Program } from "../command.ts";
import { note, printList } from "../output/print.ts";

const fields = ["id", "principal", "project", "protocol", "peer", "transaction", "holdsLocks", "idleSince"];

export function addSessionCommands(program: Program): void {
  const session = program.subcommand("session", "List and end sessions");
  session
    .subcommand("list", "List your sessions and Postgres connections, newest first")
    .option("--all", "everyone's; for administrators and auditors")
    .withLake(async ({ lake, format }, { all }) => {
      await printList(format, lake.sessions.listSessions, { all }, fields);
    });
  session
    .subcommand("end", "End a session, and roll back its transaction. An administrator may end anyone's")
    .argument("<id>", "from `session list`")
    .withLake(async ({ lake }, id) => {
      await lake.sessions.deleteSession({ id });
      note("Ended the session.");
    });
}
