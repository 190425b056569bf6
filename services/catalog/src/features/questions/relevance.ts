/** Chooses what the model is told of, by the words that a question shares with names and comments. Pure. */

export interface Described {
  name: string;
  comment?: string | null;
}

export interface TableDescription extends Described {
  schema: string;
  columns: (Described & { type: string })[];
}

const maxColumns = 100;

/** `OrderItems`, `order_item` and "ordered items" have the same stems. */
function stemsOf(text: string | null | undefined): Set<string> {
  const words = (text ?? "").replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase();
  return new Set(
    words.match(/[\p{L}\p{N}]+/gu)?.map((word) => word.replace(/(?<=...)(ies|ing|e[sd]|(?<!s)s|[ey])$/, "")),
  );
}

/** Scores one stem of the question: 2 if it is in the name, 1 if only in the comment. */
function weightOf(stem: string, { name, comment }: Record<"name" | "comment", Set<string>>): number {
  return name.has(stem) ? 2 : Number(comment.has(stem));
}

const indexed = ({ name, comment }: Described) => ({ name: stemsOf(name), comment: stemsOf(comment) });

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** Returns the `count` highest-scoring items in their original order. The earlier item wins a tie. */
function best<Item>(items: Item[], count: number, scoreOf: (item: Item, index: number) => number): Item[] {
  const ranked = items.map((item, index) => ({ item, score: scoreOf(item, index) })).sort((a, b) => b.score - a.score);
  const kept = new Set(ranked.slice(0, count).map(({ item }) => item));
  return items.filter((item) => kept.has(item));
}

/**
 * Ranks tables by the words they share with the question, with rare words weighing more. Spare slots go to tables in
 * the caller's schema and the best match's, which are the likeliest to be joined.
 */
export function mostRelevant(
  question: string,
  tables: TableDescription[],
  defaultSchema: string,
  count: number,
): TableDescription[] {
  const stems = [...stemsOf(question)];
  const weights = tables.map((table) => {
    const own = indexed(table);
    const rest = indexed({
      name: `${table.schema} ${table.columns.map(({ name }) => name)}`,
      comment: table.columns.map(({ comment }) => comment).join(),
    });
    return stems.map((stem) => 2 * weightOf(stem, own) + weightOf(stem, rest));
  });
  const rarities = stems.map((_, at) => Math.log(1 + tables.length / (weights.filter((each) => each[at]).length || 1)));
  const scores = weights.map((each) => sum(each.map((weight, at) => weight * (rarities[at] ?? 0))));
  const [leader] = best(tables, 1, (_, at) => scores[at] ?? 0);
  const nearness = ({ schema }: TableDescription) =>
    (Number(schema === leader?.schema) + 2 * Number(schema === defaultSchema)) / 10;

  return best(tables, count, (table, at) => (scores[at] ?? 0) + nearness(table)).map((table) => ({
    ...table,
    columns: best(table.columns, maxColumns, (column) => {
      const words = indexed(column);
      return sum(stems.map((stem) => weightOf(stem, words)));
    }),
  }));
}
