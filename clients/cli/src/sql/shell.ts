/** The interactive shell. Ctrl-C cancels the running statement or drops the typed one; Ctrl-D leaves. */
import { createInterface } from "node:readline";
import { TransactionState } from "@lakehouse/proto/v1";
import { splitStatements } from "@lakehouse/sql";
import type { Context } from "../context.ts";
import { describeFailure } from "../failure.ts";
import { note } from "../output/print.ts";
import { runStatement, type StatementOptions } from "./run-statement.ts";
import { hasEnded, leave, transactionOf } from "./session.ts";
import { historySize, loadHistory, remember } from "./shell-history.ts";

/** As in psql. */
const marks = new Map<TransactionState, string>([
  [TransactionState.OPEN, "*"],
  [TransactionState.FAILED, "!"],
]);

export async function runShell(context: Context, options: StatementOptions): Promise<void> {
  const { lake, project } = context;
  let session = await lake.session({ project });
  let name = project;
  const { stdin: input, stderr: output } = process;
  const terminal = createInterface({ input, output, history: loadHistory(), historySize });
  let typed = "";
  let running: AbortController | undefined;
  let isOpen = true;
  const prompt = () => {
    terminal.setPrompt(`${typed ? "...".padStart(name.length) : name}> `);
    if (isOpen) terminal.prompt();
  };
  terminal.on("close", () => {
    isOpen = false;
  });
  terminal.on("SIGINT", () => {
    if (running) return running.abort();
    typed = "";
    terminal.write(null, { ctrl: true, name: "e" });
    terminal.write(null, { ctrl: true, name: "u" });
    output.write("^C\n");
    prompt();
  });

  note("End each statement with a semicolon. Ctrl-C cancels, and Ctrl-D leaves.");
  prompt();
  for await (const line of terminal) {
    if (!typed && /^\s*(exit|quit|\\q);?\s*$/i.test(line)) break;
    remember(line);
    const { statements, rest } = splitStatements(`${typed}${line}\n`);
    typed = rest;
    running = new AbortController();
    try {
      for (const sql of statements)
        await runStatement(context, sql, { ...options, sessionId: session.id }, running.signal);
    } catch (error) {
      typed = "";
      note(describeFailure(error));
      // If no new session can be had, the next statement fails in the same way, and tries again.
      if (hasEnded(error)) session = await lake.session({ project }).catch(() => session);
    }
    if (statements.length > 0) name = project + (marks.get(await transactionOf(context, session)) ?? "");
    running = undefined;
    prompt();
  }
  terminal.close();
  note(typed ? "\nThe last statement had no semicolon, and was not run." : "");
  await leave(context, session);
}
