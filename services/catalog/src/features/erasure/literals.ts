/** Removes the literals from a recorded statement's text, and keeps its structure. Pure. */
import { foldName, is, type Token, tokenize } from "@lakehouse/sql";

export interface Recorded {
  action: string;
  sql: string;
  /** All that it read or wrote, as `schema.table`. */
  tables: string[];
  /** A refusal's tables are guessed from its text, so some may be missing. */
  refused?: boolean;
}

/** Whether the statement used one of `names`. The text is searched too if it was refused, or lists no tables. */
export function isAbout({ sql, tables, refused }: Recorded, names: string[]): boolean {
  if (tables.some((table) => names.includes(table))) return true;
  if (tables.length > 0 && !refused) return false;
  const tokens = tokenize(sql).filter(({ kind }) => kind !== "comment");
  const nameAt = (index: number): string => foldName(tokens[index]?.value ?? "");
  return tokens.some((token, at) => is(token, ".") && names.includes(`${nameAt(at - 1)}.${nameAt(at + 1)}`));
}

export function withoutLiterals({ action, sql }: Recorded): string {
  const tokens = tokenize(sql);
  // A lone comment is catalog's own description of a load or a job, unless it was refused as an empty statement.
  if (action !== "lakehouse.statement.other" && tokens.every(({ kind }) => kind === "comment")) return sql;
  let text = "";
  let end = 0;
  for (const token of tokens) {
    text += sql.slice(end, token.start) + (blankFor(token) ?? sql.slice(token.start, token.end));
    end = token.end;
  }
  return text + sql.slice(end);
}

function blankFor({ kind, value }: Token): string | undefined {
  if (kind === "comment") return "/* ? */";
  // A quoted identifier that isn't a plain name may be a value that someone put in double quotes by mistake.
  if (kind === "quoted") return /^[a-z_]\w*$/i.test(value) ? undefined : '"?"';
  return kind === "string" || kind === "number" || kind === "unclosed" ? "?" : undefined;
}
