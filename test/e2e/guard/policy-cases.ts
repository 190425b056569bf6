/** Generates a table, a policy on it, and a reader's queries. */
import type { Random } from "@lakehouse/testing";

export const reader = "o'brien@example.com";

const columnTypes = {
  id: "INTEGER",
  team: "INTEGER",
  boss: "VARCHAR",
  word: "VARCHAR",
  amount: "INTEGER",
  day: "DATE",
  tags: "VARCHAR[]",
  home: "STRUCT(city VARCHAR)",
};

type Column = keyof typeof columnTypes;

/** They use only `id`, `team` and `boss`, so that every other value of a hidden row can change. */
const filters = [
  "team = 1",
  "team <> 2 AND id % 3 > 0",
  "team IS NULL OR id < 900",
  "boss = @me",
  "starts_with(boss, 'o') OR abs(team) = 2",
  "list_contains(@groups, 'team' || team)",
  "team IN (SELECT allowed FROM rights WHERE who = @me)",
  "EXISTS (FROM rights WHERE allowed = team AND who = boss)",
  "id < 0",
];

/** Each mask, with a change to the original value that it hides. */
const masks: Partial<Record<Column, [mask: string, change: string][]>> = {
  word: [
    ["blank", "'(other'"],
    ["left(word, 1)", "left(word, 1) || '(other'"],
    ["CASE WHEN id % 2 = 0 THEN word END", "if(id % 2 = 0, word, '(other')"],
  ],
  amount: [
    ["blank", "-70000"],
    ["amount // 100 * 100", "amount // 100 * 100 + 99"],
    ["least(amount, 50)", "if(amount > 50, 2000000000, amount)"],
  ],
  day: [["date_trunc('year', day)", "make_date(year(day), 12, 31)"]],
  tags: [
    ["blank", "['other']"],
    ["tags[1:1]", "tags[1:1] || if(len(tags) > 0, ['other'], [])"],
  ],
  home: [["blank", "{'city': '(other'}"]],
};

const hiddenValues: Partial<Record<Column, string>> = {
  word: "'(hidden' || id % 2",
  amount: "if(id % 2 = 0, 2147483647, -2147483648)",
  day: "DATE '9999-12-31'",
  tags: "['hidden']",
  home: "{'city': '(hidden'}",
};

export interface PolicyCase {
  filter: string;
  masks: { column: string; mask: string }[];
  /** Queries for the table, for a twin that differs in hidden values alone, and for what the reader should see of both. */
  original: string;
  twin: string;
  visible: string;
}

/** The last two queries read the first as `original`, and `rights`. */
export function generateCase(random: Random): PolicyCase {
  const salt = random.below(1000);
  const oneOf = (column: string, values: string) =>
    `list_extract([${values}], (hash(id, '${column}', ${salt}) % len([${values}]))::INT + 1)`;
  // Past a vector's length, and with few distinct values, so that Parquet uses dictionaries.
  const original = `SELECT id::INT AS id, ${oneOf("team", "1, 1, 2, 3, NULL")} AS team,
    ${oneOf("boss", `'${reader.replace("'", "''")}', 'x@example.com', NULL`)} AS boss,
    ${oneOf("word", "'11', '12', '23', '35', NULL")} AS word, (hash(id, ${salt}) % 300)::INT AS amount,
    DATE '2020-01-01' + (id % 800)::INT AS day, ${oneOf("tags", "['1'], ['2', '3'], [], NULL")} AS tags,
    {'city': ${oneOf("home", "'Oslo', 'Rome'")}} AS home FROM range(${random.pick([40, 5000, 9000])}) r(id)`;

  const chosen = new Map(
    Object.entries(masks).flatMap(([column, each]) => (random.below(2) ? [] : [[column, random.pick(each)] as const])),
  );
  const filter = chosen.size > 0 && random.below(5) === 0 ? "" : random.pick(filters);
  const passes = `(${filter || "true"})`
    .replaceAll("@me", `'${reader.replace("'", "''")}'`)
    .replaceAll("@groups", "['team1', 'team3']");
  const list = (value: (column: Column) => string) =>
    Object.entries(columnTypes)
      .map(([column, type]) => `CAST(${value(column as Column)} AS ${type}) AS ${column}`)
      .join(", ");
  const changed = (column: Column) =>
    `CASE WHEN ${passes} THEN ${chosen.get(column)?.[1] ?? column} ELSE ${hiddenValues[column] ?? column} END`;
  const masked = (column: Column) => chosen.get(column)?.[0].replace("blank", "NULL") ?? column;
  return {
    filter,
    masks: [...chosen].map(([column, [mask]]) => ({ column, mask })),
    original,
    twin: `SELECT ${list(changed)} FROM original ORDER BY id`,
    visible: `SELECT ${list(masked)} FROM original WHERE ${passes} ORDER BY id`,
  };
}

/** Many would fail on a hidden value of the twin, and none on a visible one. */
const values = [
  "id",
  "team",
  "amount",
  "amount + 1",
  "amount - 1",
  "amount::SMALLINT",
  "word::INT",
  "hamming(word, '15')",
  "length(regexp_replace('123', word, ''))",
  "len(string_split_regex('Oslo', home.city))",
  "regexp_full_match('11', word)::INT",
  "list_sum(tags::INT[])",
  "len(tags)",
  "day::TIMESTAMP_NS::DATE - DATE '2020-01-01'",
  "length(t::VARCHAR)",
];

export function generateQuery(random: Random): string {
  const value = () => `(${random.pick(values)})`;
  const test = () => `${value()} ${random.pick(["<", ">", "=", "<>"])} ${random.pick([0, 1, 2, 12, 100, 299])}`;
  const condition = () =>
    random.pick([test, () => `${test()} AND ${test()}`, () => `${test()} OR ${value()} IS NULL`])();
  return random.pick([
    () => `FROM t WHERE ${condition()} ORDER BY id DESC LIMIT 5`,
    () => `SELECT count(*), min(${value()}), max(${value()}), sum(${value()}) FROM t`,
    () => `SELECT ${value()} AS k, count(*), max(${value()}) FROM t WHERE ${condition()} GROUP BY 1 ORDER BY 1 LIMIT 9`,
    () => `SELECT DISTINCT ${value()} FROM t ORDER BY 1 DESC LIMIT 3`,
    () =>
      `SELECT count(*), sum(n) FROM range(3) r(n) ${random.pick(["", "LEFT", "FULL", "SEMI", "ANTI"])} JOIN t ON n = ${value()}`,
    () =>
      `SELECT count(*) FROM (SELECT id, ${value()} AS v FROM t) a JOIN (FROM t WHERE ${condition()}) b ON a.v = b.id`,
    () => `SELECT n, (SELECT count(*) FROM t WHERE ${value()} > n) AS c FROM range(3) r(n) ORDER BY n`,
    () => `SELECT n FROM range(30) r(n) WHERE n ${random.pick(["IN", "NOT IN"])} (SELECT ${value()} FROM t) ORDER BY n`,
    () => `SELECT id, rank() OVER (ORDER BY ${value()}) AS r FROM t QUALIFY r > 1 ORDER BY id LIMIT 4`,
    () =>
      `WITH c AS (SELECT ${value()} AS v FROM t) SELECT min(v) FROM c UNION ALL SELECT max(v) FROM c WHERE v < 50 ORDER BY 1`,
    () => "SELECT column_name, min, max, count FROM (SUMMARIZE SELECT * EXCLUDE (tags, home) FROM t)",
    // These fail, on a visible value, unless the optimiser learns that no row can reach the failure.
    () =>
      `SELECT count(*) FROM t WHERE CASE WHEN amount IS NULL OR amount < ${random.pick([1000, 2e9])} THEN error('low') END`,
    () => `SELECT max(CASE WHEN ${condition()} THEN error('some row') END) FROM t`,
    () => "SELECT max(home.city::INT) FROM t WHERE home.city = 'Rome'",
  ])();
}
