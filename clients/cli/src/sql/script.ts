/** Runs a script in a session, up to its first error. */
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { note } from "../output/print.ts";
import { runStatement, type StatementOptions } from "./run-statement.ts";
import { leave } from "./session.ts";

export async function runScript(
  context: Context,
  script: string[],
  options: StatementOptions,
  signal: AbortSignal,
): Promise<void> {
  const session = await context.lake.session({ project: context.project });
  for (const [index, statement] of script.entries()) {
    try {
      await runStatement(context, statement, { ...options, sessionId: session.id }, signal);
    } catch (error) {
      note(`Stopped at statement ${index + 1} of ${script.length}.`);
      await leave(context, session);
      throw error;
    }
  }
  if (await leave(context, session))
    throw new CommandError("The script ended inside a transaction.", "End it with COMMIT.");
}
