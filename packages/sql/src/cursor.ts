/** Steps through the outer tokens of a statement. What lies between its keywords is left for DuckDB's parser. */
import type { LakehouseError } from "@lakehouse/runtime/errors";
import { errorAt, type Source } from "./source.ts";
import { is, nesting, type Range, type Token } from "./tokens.ts";

/** A dotted name, as written but without quotes. */
export interface Name extends Range {
  parts: string[];
}

export class Cursor {
  readonly source: Source;
  index: number;

  constructor(source: Source, index = 0) {
    this.source = source;
    this.index = index;
  }

  peek(ahead = 0): Token | undefined {
    return this.source.tokens[this.index + ahead];
  }

  get done(): boolean {
    return this.peek() === undefined;
  }

  /** Where the next token starts. */
  get offset(): number {
    return this.peek()?.start ?? this.source.text.length;
  }

  /** Whether one of these phrases of keywords and symbols, such as `if not exists`, comes next. */
  sees(...phrases: string[]): boolean {
    return phrases.some((phrase) => phrase.split(" ").every((word, ahead) => is(this.peek(ahead), word)));
  }

  /** Steps over the first of these phrases that comes next, and says whether one did. */
  accept(...phrases: string[]): boolean {
    const phrase = phrases.find((each) => this.sees(each));
    this.index += phrase?.split(" ").length ?? 0;
    return phrase !== undefined;
  }

  expect(...phrases: string[]): void {
    if (!this.accept(...phrases)) throw this.unexpected(phrases.join(" or ").toUpperCase());
  }

  expectEnd(): void {
    if (!this.done) throw this.unexpected("the end of the statement");
  }

  identifier(): string {
    const token = this.peek();
    if (!token?.value || (token.kind !== "word" && token.kind !== "quoted")) throw this.unexpected("a name");
    this.index++;
    return token.kind === "word" ? this.source.text.slice(token.start, token.end) : token.value;
  }

  name(): Name {
    const first = this.index;
    const parts = [this.identifier()];
    while (this.accept(".")) parts.push(this.identifier());
    return { parts, ...this.rangeFrom(first) };
  }

  /** One or more of something, with commas between and perhaps after. */
  list<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",") && !this.done && !this.sees(")", "where", "from", "when")) items.push(item());
    return items;
  }

  bracketed<T>(inside: () => T): T {
    this.expect("(");
    const result = inside();
    this.expect(")");
    return result;
  }

  /** Names in brackets. */
  columnNames(): string[] {
    return this.bracketed(() => this.list(() => this.identifier()));
  }

  /** Values in brackets. */
  row(): Range[] {
    return this.bracketed(() => this.list(() => this.fragment("a value", ",")));
  }

  /**
   * Takes tokens up to the first of the `stops` that is outside brackets and CASE, or to the end of the enclosing
   * brackets. There must be at least one.
   */
  fragment(what: string, ...stops: string[]): Range {
    const first = this.index;
    for (let brackets = 0, cases = 0; !this.done; this.index++) {
      // These words are a column's name, a label, or the end of IS DISTINCT FROM.
      const outer = brackets === 0 && !is(this.peek(-1), ".") && !(this.sees("from") && is(this.peek(-1), "distinct"));
      if (outer && cases === 0 && this.sees(...stops)) break;
      if (outer && !is(this.peek(-1), "as")) cases += this.sees("case") ? 1 : cases && this.sees("end") ? -1 : 0;
      brackets += nesting(this.peek());
      if (brackets < 0) break;
    }
    if (this.index === first) throw this.unexpected(what);
    return this.rangeFrom(first);
  }

  /** Steps over a WITH clause, if one comes next. */
  skipCtes(): void {
    if (!this.accept("with")) return;
    this.list(() => {
      this.fragment("a name", "as");
      this.expect("as");
      this.accept("materialized", "not materialized");
      this.bracketed(() => this.fragment("a query"));
    });
  }

  /** The text from the token at `first` to the last one taken. */
  rangeFrom(first: number): Range {
    return { start: this.source.tokens[first]?.start ?? 0, end: this.peek(-1)?.end ?? 0 };
  }

  unexpected(wanted: string): LakehouseError {
    const token = this.peek();
    const found = token
      ? `"${this.source.text.slice(token.start, token.end).slice(0, 40)}"`
      : "the end of the statement";
    return errorAt(this.source.text, this.offset, "SYNTAX_ERROR", `Expected ${wanted}, but found ${found}.`);
  }

  /** For SQL that DuckDB knows and Lakehouse doesn't take. */
  refuse(message: string, hint?: string): LakehouseError {
    return errorAt(this.source.text, this.offset, "STATEMENT_NOT_ALLOWED", message, hint);
  }
}
