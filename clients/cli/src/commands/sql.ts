import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { Option } from "@commander-js/extra-typings";
import { parseStrictJson } from "@lakehouse/rest";
import { splitStatements } from "@lakehouse/sql";
import { collect, durationIn, positiveInteger } from "../arguments.ts";
import type { Program } from "../command.ts";
import { interruptible } from "../context.ts";
import { CommandError } from "../failure.ts";
import { download } from "../sql/download.ts";
import { runStatement, type StatementOptions } from "../sql/run-statement.ts";
import { runScript } from "../sql/script.ts";

export function addSqlCommand(program: Program): void {
  program
    .command("sql [sql]")
    .summary("Run SQL")
    .description(
      "Run one statement. With none, open a shell, or run the script on standard input up to its first error. Both keep a session, so they take BEGIN and COMMIT.",
    )
    .option("-p, --param <value>", "the next `?` or `$1`, as text; repeat it for more", collect)
    .addOption(
      new Option("--params <json>", "all parameters: a JSON list, or an object for `$name`").conflicts("param"),
    )
    .option(
      "--max-rows <n>",
      "print at most this many; otherwise 10,000 as a table, and as CSV or JSON it fails past 1,000,000",
      positiveInteger,
    )
    .option("--schema <name>", "where a read looks for tables that it names without a schema")
    .choice("--engine <name>", "spark runs a SELECT, in its own dialect, on the lake's Spark", ["duckdb", "spark"])
    .option("--timeout <time>", "a shorter time limit than the server's, such as 30s", durationIn("ms"))
    .option("--label <text>", "what it is for, kept with each statement in the history")
    .option("--idempotency-key <key>", "apply a write at most once, however often it is sent")
    .addOption(
      new Option("-o, --output <file>", "save the whole result as .csv, .jsonl or .parquet").conflicts([
        "maxRows",
        "idempotencyKey",
      ]),
    )
    .option("--spreadsheet-safe", "in a saved CSV, keep cells such as =1+1 from being read as formulas")
    .withLake(async (context, text, given) => {
      const {
        maxRows,
        schema,
        engine,
        timeout: timeoutMs,
        idempotencyKey,
        label,
        output: path,
        spreadsheetSafe,
      } = given;
      if (spreadsheetSafe && path === undefined) throw new CommandError("--spreadsheet-safe needs --output FILE.csv.");
      const options = { parameters: parametersOf(given), maxRows, schema, engine, timeoutMs, idempotencyKey, label };

      const script = text !== undefined ? [text] : process.stdin.isTTY ? undefined : await readScript();
      if (script?.length !== 1 && (options.parameters ?? idempotencyKey ?? path) !== undefined) {
        throw new CommandError("Parameters, --idempotency-key and --output are for exactly one statement.");
      }
      if (!script) return (await import("../sql/shell.ts")).runShell(context, options);

      const [only] = script;
      if (only === undefined) return;
      await interruptible((signal) => {
        if (script.length > 1) return runScript(context, script, options, signal);
        if (path === undefined) return runStatement(context, only, options, signal);
        return download(context, only, { ...options, path, spreadsheetSafe }, signal);
      });
    });
}

function parametersOf({ param, params }: { param?: string[]; params?: string }): StatementOptions["parameters"] {
  if (params === undefined) return param;
  const parameters = parseStrictJson(params, "--params");
  if (typeof parameters === "object" && parameters) return parameters;
  throw new CommandError("--params takes a JSON list or object.");
}

async function readScript(): Promise<string[]> {
  const bytes = await buffer(process.stdin);
  if (!isUtf8(bytes)) throw new CommandError("The script is not UTF-8.");
  const { statements, rest } = splitStatements(new TextDecoder().decode(bytes));
  return rest ? [...statements, rest.trim()] : statements;
}
