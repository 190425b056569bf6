/** The place in a Spark statement that the guard has reached, and what it has found up to there. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { Cursor } from "../cursor.ts";
import type { Json } from "../quote.ts";
import { errorAt, maxStatementBytes, type Source } from "../source.ts";
import { is } from "../tokens.ts";
import { foldSparkName, sparkName, sparkText, sparkValue } from "./quote.ts";

export interface NamedTable {
  /** The temporary view that stands for it in the new text. */
  view: string;
  parts: string[];
  at?: { unit: "version" | "timestamp"; value: string };
  /** Where it is first named. */
  offset: number;
}

/** Reads one construct, and gives its new text. */
type Rule = (walk: Walk) => string;

const maxDepth = 100;

/** After an expression or a table, these begin what comes next, and so are no alias. */
const noAliases = new Set(
  `anti cluster cross distribute except for from full group having inner intersect into join lateral left limit minus
  natural offset on order pivot qualify right select semi sort tablesample union unpivot using where window`.split(
    /\s+/,
  ),
);

export class Walk extends Cursor {
  readonly tables = new Map<string, NamedTable>();
  /** Every name that could be a column's, folded. */
  readonly names = new Set<string>();
  /** It may use columns that it doesn't name. */
  takesAllColumns = false;
  /** The new names of the CTEs in scope. */
  ctes = new Map<string, string>();
  /** By name, or by position from 1. Each is removed from `unused` when it is met. */
  readonly parameters: Map<string, Json>;
  readonly unused: Set<string>;
  private positions = 0;
  private invented = 0;
  private inlined = 0;
  private depth = 0;
  private readonly closers = new Map<number, number>();

  constructor(source: Source, parameters: Map<string, Json>) {
    super(source);
    this.parameters = parameters;
    this.unused = new Set(parameters.keys());
    const open: number[] = [];
    for (const [index, token] of source.tokens.entries()) {
      if (is(token, "(") && open.push(index) > maxDepth) throw tooDeep(source, token.start);
      if (is(token, ")")) this.closers.set(open.pop() ?? -1, index);
    }
  }

  /** The first of these phrases that comes next, in the guard's own spelling, or else "". */
  take(...phrases: string[]): string {
    const next = this.peek()?.value ?? "";
    const phrase = phrases.find((each) => each.startsWith(next) && this.accept(each)) ?? "";
    return /^\w/.test(phrase) ? phrase.toUpperCase() : phrase.replaceAll(" ", "");
  }

  need(...phrases: string[]): string {
    const taken = this.take(...phrases);
    if (!taken) throw this.unexpected(phrases.join(" or ").toUpperCase());
    return taken;
  }

  /** The phrase and what `rest` reads after it, if the phrase comes next. */
  clause(phrase: string, rest: Rule): string {
    const taken = this.take(phrase);
    return taken && `${taken} ${rest(this)}`;
  }

  commas(item: Rule): string {
    const items = [item(this)];
    while (this.accept(",")) items.push(item(this));
    return items.join(", ");
  }

  brackets(inside: Rule): string {
    return `(${this.bracketed(() => inside(this))})`;
  }

  column(): string {
    const name = this.identifier();
    this.names.add(foldSparkName(name));
    return sparkName(name);
  }

  columnList(): string {
    return this.brackets(() => this.commas(() => this.column()));
  }

  /** The alias that comes next, with or without AS. */
  alias(): string | undefined {
    const token = this.peek();
    const bare = token?.kind === "quoted" || (token?.kind === "word" && !noAliases.has(token.value));
    return this.accept("as") || bare ? sparkName(this.identifier()) : undefined;
  }

  /** A string's content or a number's digits. */
  literal(kind: "string" | "number"): string {
    const token = this.peek();
    if (token?.kind !== kind) throw this.unexpected(`a ${kind}`);
    this.index++;
    return token.value;
  }

  /** Strings that follow each other are one. */
  text(): string {
    let text = this.literal("string");
    while (this.peek()?.kind === "string") text += this.literal("string");
    return sparkText(text);
  }

  parameter(): string {
    const name = this.need("?", ":") === "?" ? String(++this.positions) : foldSparkName(this.identifier());
    const value = this.parameters.get(name);
    if (value === undefined) throw new LakehouseError("INVALID_REQUEST", `Parameter ${name} has no value.`);
    this.unused.delete(name);
    const text = sparkValue(value);
    this.inlined += text.length;
    if (this.inlined <= maxStatementBytes) return text;
    throw new LakehouseError("STATEMENT_TOO_LARGE", "With its parameters, the statement is past the limit of 4 MiB.");
  }

  /** A name that no other thing in the new text has. */
  invent(kind: string): string {
    return `_${kind}_${++this.invented}`;
  }

  /** The token after the bracket that closes the one at `index`. */
  afterBrackets(index = this.index): number {
    return (this.closers.get(index) ?? this.source.tokens.length) + 1;
  }

  /** Whether a query in brackets comes next, as against an expression or a join that begins with one. */
  seesSubquery(index = this.index): boolean {
    const { tokens } = this.source;
    if (!is(tokens[index], "(")) return false;
    if (is(tokens[index + 1], "select", "with", "values")) return true;
    const after = tokens[this.afterBrackets(index + 1)];
    const goesOn = is(after, ")", "union", "intersect", "except", "minus", "order", "limit", "offset");
    return goesOn && this.seesSubquery(index + 1);
  }

  nested(read: Rule): string {
    if (++this.depth > maxDepth) throw tooDeep(this.source, this.offset);
    const text = read(this);
    this.depth--;
    return text;
  }
}

function tooDeep({ text }: Source, offset: number): LakehouseError {
  return errorAt(text, offset, "STATEMENT_TOO_LARGE", `It nests deeper than the limit for Spark of ${maxDepth}.`);
}

/** Joins with spaces, so that no two operators can become a comment. */
export function spaced(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}
