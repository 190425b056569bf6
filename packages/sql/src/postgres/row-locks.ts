/** Recognises `SELECT … FOR UPDATE` and its kin. Pure. */
import { parseQuery } from "../dialect/syntax/queries.ts";
import { Reader } from "../dialect/syntax/reader.ts";
import type { From } from "../dialect/syntax/tree.ts";
import { readSource } from "../source.ts";
import { is } from "../tokens.ts";

export interface LockingRead {
  /** Without its locking clause. */
  query: string;
  /** The parts of each one's name. */
  tables: string[][];
}

const strengths = ["update", "no key update", "share", "key share"];

/** Undefined unless it is one SELECT of named tables that ends in such a clause. The dialect refuses the other forms. */
export function lockingRead(sql: string): LockingRead | undefined {
  if (!/\b(update|share)\b/i.test(sql)) return undefined;
  try {
    const { tokens } = readSource(sql);
    const at = tokens.findLastIndex((token) => is(token, "for"));
    const strength = tokens.slice(at + 1).map(({ kind, value }) => (kind === "word" ? value : "?"));
    if (at < 0 || !strengths.includes(strength.join(" "))) return undefined;
    const query = sql.slice(0, tokens[at]?.start);
    const { ctes, body } = parseQuery(new Reader(readSource(query)));
    const sources = body.kind === "select" && ctes.length === 0 ? body.from.flatMap(joined) : undefined;
    return sources?.every((each) => each.kind === "table")
      ? { query, tables: sources.map(({ parts }) => parts) }
      : undefined;
  } catch {
    // Catalog will say what is wrong with it, and audit that.
    return undefined;
  }
}

const joined = (from: From): From[] => (from.kind === "join" ? [from.left, from.right].flatMap(joined) : [from]);
