/** Works out a read's cache keys, and whether the executor may scan its tables' files without DuckLake. */
import { hash } from "node:crypto";
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { TableShape } from "@lakehouse/ducklake";
import { identityNames, lakeScanNames, volatileNames } from "@lakehouse/engine";
import { hasOddConstant } from "@lakehouse/engine/faults";
import { variables } from "@lakehouse/plans";
import type { Delivery, ReadSchema } from "@lakehouse/proto/internal";
import { foldName, is, skeletonOf, tokenize } from "@lakehouse/sql";
import type { Request } from "./decision.ts";

export type Shortcuts = Pick<MessageInitShape<typeof ReadSchema>, "scans" | "plainScans" | "columnsKey" | "resultKey">;

export function digestOf(value: unknown): string {
  return hash("sha256", JSON.stringify(value), "base64url");
}

/**
 * `sql` is the guarded text, so it holds the caller's effective policy, and its variables hold what that depends on.
 * EXPLAIN passes no `delivery`: its result describes the run itself, so it gets no shortcut.
 */
export async function shortcutsFor(
  request: Request,
  sql: string,
  delivery: Delivery | undefined,
  skipCache: boolean,
): Promise<Shortcuts> {
  const { context, expansion, parameters } = request;
  // By name alone, so a column that is called `now` also keeps a result out of the cache.
  const tokens = tokenize(sql);
  const words = tokens.filter(
    (token, at) =>
      (token.kind === "word" || token.kind === "quoted") && !(is(token, "desc") && !is(tokens[at - 1], "(") && at > 0),
  );
  const mentions = (names: ReadonlySet<string>): boolean => words.some(({ value }) => names.has(foldName(value)));
  if (!mentions(identityNames)) for (const name of [variables.user, variables.schema]) delete expansion.variables[name];
  if (!delivery || context.session?.hasBranch) return {};

  const { relations } = await context.parser.outline(sql);
  const tables = expansion.scans.map(({ shape }) => shape);
  const scans = relations.flatMap(({ offset, parts: [, schema, table] }) =>
    [...new Set(tables)]
      .filter((shape) => shape.schema.name === schema && shape.name === table)
      .map(({ id, columns }) => ({
        offset,
        tableId: BigInt(id),
        schema,
        table,
        columns: columns.map(({ name, type }) => ({ name, type })),
      })),
  );
  const tableIds = tables.map(({ id }) => id);
  const columnsOf = ({ columns }: TableShape) => columns.map(({ id, name, type }) => [id, name, type]);
  const { text, parametersKey } = skeletonOf(sql, parameters);
  // Reads with the same `columnsKey` share cures. An odd constant may need other cures, so it goes into the key.
  const form = hasOddConstant(sql + JSON.stringify(parameters)) ? [sql, parameters] : [text, parametersKey];
  const mounted = expansion.datasets.map(({ dataset }) => dataset.columns);
  const fed = expansion.changeScans.map(({ columns }) => columns);
  const shape = [context.project.name, tableIds, tables.map(columnsOf), expansion.variables, mounted, fed];
  const isVersioned = mounted.length === 0 && expansion.systemScans.length === 0 && fed.length === 0;
  const repeatable = !skipCache && isVersioned && delivery.form.case === "rows" && !mentions(volatileNames);
  return {
    scans,
    plainScans: mounted.length === 0 && !expansion.flags.readsHistory && !mentions(lakeScanNames),
    columnsKey: digestOf([shape, form]),
    resultKey: repeatable ? digestOf([shape, sql, parameters, delivery.form.value]) : "",
  };
}

/** These act without brackets. The other names also make good columns, such as `age`. */
const bareWord = /^(current_|localtime|(table)?sample$)/;

export function isVolatile(sql: string): boolean {
  const tokens = tokenize(sql);
  return tokens.some(({ kind, value }, index) => {
    const name = kind === "word" || kind === "quoted" ? foldName(value) : "";
    return volatileNames.has(name) && (bareWord.test(name) || is(tokens[index + 1], "("));
  });
}
