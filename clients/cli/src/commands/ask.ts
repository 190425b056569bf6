import { createInterface } from "node:readline/promises";
import type { Program } from "../command.ts";
import { interruptible } from "../context.ts";
import { jsonOf, note, printJson, printLines, printRows } from "../output/print.ts";
import { escapeHidden } from "../output/terminal-text.ts";
import { readCases } from "../score/cases.ts";
import { demoCases } from "../score/demo-cases.ts";
import { judge } from "../score/judge.ts";
import { runStatement } from "../sql/run-statement.ts";

export function addAskCommands(program: Program): void {
  program
    .command("ask <question>")
    .summary("Turn a question into SQL")
    .description(
      "Have the lake's language model draft a query. A terminal is asked whether to run it; a script gets the SQL.",
    )
    .option("--run", "run the draft without asking")
    .option("--schema <name>", "the schema to prefer")
    .withLake(async (context, question, { run, schema }) => {
      const { lake, project, format } = context;
      const draft = await lake.questions.draftQuery({ question, project, schema });
      if (!run && !(process.stdin.isTTY && process.stdout.isTTY)) {
        if (format === "json") return printJson(jsonOf(draft));
        return printLines(process.stdout.isTTY ? draft.sql.split("\n").map(escapeHidden) : [draft.sql]);
      }
      note(`${draft.sql}\n`);
      if (run || (await agrees("Run it?")))
        await interruptible((signal) => runStatement(context, draft.sql, { schema, question }, signal));
    });
  program
    .command("score")
    .summary("Score the lake's language model")
    .description(
      "Ask the lake's language model 20 questions about the demo's data, and compare its results with the right ones.",
    )
    .option("--cases <file>", "your own instead: a YAML list, each with a `question` and the `sql` that answers it")
    .withLake(async (context, options) => {
      const cases = options.cases ? await readCases(options.cases) : demoCases;
      const rows: string[][] = [];
      for (const [index, each] of cases.entries()) {
        const { verdict, detail } = await judge(context, each);
        note(`${index + 1} of ${cases.length}: ${verdict}`);
        rows.push([each.question, verdict, detail.replace(/\s+/g, " ")]);
      }
      await printRows(context.format, ["question", "verdict", "detail"], rows);
      note(`Score: ${rows.filter(([, verdict]) => verdict === "right").length} of ${cases.length} right.`);
    });
}

async function agrees(question: string): Promise<boolean> {
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
}
