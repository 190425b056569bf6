/** Takes made-up tables through a history on every side, and compares each write, each table and many reads. */
import { diceFor } from "./dice.ts";
import { condition } from "./expressions.ts";
import { type Change, createTable, insert, nextChange, type Table } from "./history.ts";
import { judge, rowTexts, type Verdict } from "./judge.ts";
import { query, type Relation, shown } from "./queries.ts";
import type { Answer, Side } from "./sides.ts";

export interface Size {
  changes: number;
  readsAfterEach: number;
  /** The most rows that one insert adds. */
  batch: number;
}

export interface Outcome {
  counts: Record<Verdict, number>;
  /** For each statement that differed: its text and the answers. */
  findings: string[];
  /** What was done to the tables, to see a finding again. */
  script: string[];
}

export async function runScenario(sides: Side[], seed: string, size: Size): Promise<Outcome> {
  const dice = diceFor(seed);
  const schema = `s_${seed}`;
  const tables: Table[] = [];
  const world = { dice, schema, tables, batch: size.batch };
  const past: Relation[] = [];
  const outcome: Outcome = { counts: { agreed: 0, explained: 0, differed: 0 }, findings: [], script: [] };

  async function compare(
    text: string,
    ask: (side: Side) => Promise<Answer>,
    exact = false,
    after = "",
  ): Promise<Verdict> {
    const answers = await Promise.all(sides.map(ask));
    const verdict = judge(answers, exact, after);
    outcome.counts[verdict]++;
    if (verdict === "differed")
      outcome.findings.push(describe(`After ${outcome.script.length} changes: ${text}`, sides, answers, exact));
    return verdict;
  }

  /** False once the sides' tables may differ, after which nothing can be compared. */
  async function apply(change: Change, table?: Table): Promise<boolean> {
    const text = "sql" in change ? change.sql : JSON.stringify(change);
    const verdict = await compare(text, (side) => side.change(change));
    outcome.script.push(text);
    if (verdict === "differed" || (verdict === "explained" && "sql" in change)) return false;
    return !table || (await compare(shown(table), (side) => side.read(shown(table)), true, text)) === "agreed";
  }

  async function read(relations: Relation[], restricted = false): Promise<void> {
    for (let count = 0; count < size.readsAfterEach; count++) {
      const sql = shown(query({ dice, tables: relations, depth: dice.below(3) }));
      await compare(sql, (side) => side.read(sql, restricted));
    }
  }

  /** The table as it is now, under a name of its own. */
  const copyOf = (table: Table): Relation => ({
    sql: `${schema}.${dice.name("copy")}`,
    columns: table.columns.map((column) => ({ ...column })),
    rows: table.rows,
  });

  await apply({ sql: `CREATE SCHEMA ${schema}` });
  for (let count = 0; count < 2; count++) await apply(createTable(world));
  for (const table of [...tables, ...tables]) if (!(await apply(insert(world, table), table))) return outcome;
  for (let count = 0; count < size.changes; count++) {
    const table = dice.pick(tables);
    if (!(await apply(nextChange(world, table), table))) return outcome;
    if (dice.chance(15)) {
      const copy = copyOf(table);
      await Promise.all(sides.map((side) => side.remember(copy.sql, table.sql)));
      outcome.script.push(`-- ${copy.sql} is ${table.sql} as it is here`);
      past.push(copy);
    }
    await read([table, ...tables, ...(past.length > 0 && dice.chance(30) ? [dice.pick(past)] : [])]);
  }

  for (const table of tables) {
    const copy = copyOf(table);
    const filter = condition({ dice, columns: table.columns, depth: 1 });
    await Promise.all(sides.map((side) => side.restrict(copy.sql, table.sql, filter)));
    outcome.script.push(`-- ${copy.sql} is ${table.sql} under the row filter ${filter}`);
    await compare(shown(copy), (side) => side.read(shown(copy), true), true);
    await read([copy], true);
  }
  return outcome;
}

/** Shows of each answer only the rows that some other answer doesn't have as often. */
function describe(text: string, sides: Side[], answers: Answer[], exact: boolean): string {
  const tallies = answers.map((answer) =>
    "rows" in answer ? Map.groupBy(rowTexts(answer, exact), String) : undefined,
  );
  const lines = answers.map((answer, index) => {
    if ("error" in answer) return answer.error.slice(0, 300);
    const odd = [...(tallies[index] ?? [])]
      .filter(([row, { length }]) => tallies.some((other) => other && other.get(row)?.length !== length))
      .map(([row, { length }]) => `${length} × ${row.slice(0, 200)}`);
    return `${answer.rows.length} rows. ${odd.slice(0, 3).join(", ")}`;
  });
  return [text, ...lines.map((line, index) => `  ${sides[index]?.name}: ${line}`)].join("\n");
}
