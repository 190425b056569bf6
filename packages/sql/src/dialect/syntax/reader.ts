/** Steps through a statement's tokens as Postgres's lexer would cut them. */
import { Cursor } from "../../cursor.ts";
import { errorAt, type Source } from "../../source.ts";
import { is, type Token } from "../../tokens.ts";

/** Words that name a column or an alias only in quotes, or after AS. The last are DuckDB's. */
const reserved = new Set(
  `all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create cross default
   deferrable desc distinct do else end except false fetch for foreign from full grant group having ilike in initially inner
   intersect into is isnull join lateral leading left like limit natural not notnull null offset on only or order outer overlaps
   placing primary references returning right select similar some symmetric table tablesample then to trailing true union unique
   using variadic when where window with
   qualify`.split(/\s+/),
);

const operatorCharacters = /^[-+*/<>=~!@#%^&|`?]+$/;

export class Reader extends Cursor {
  constructor({ text, tokens }: Source) {
    super({ text, tokens: withOperators(tokens) });
  }

  seesName(ahead = 0): boolean {
    const token = this.peek(ahead);
    return token?.kind === "quoted" || (token?.kind === "word" && !reserved.has(token.value));
  }

  /** Folded to lower case, unless it is in quotes. It may be a reserved word. */
  label(): string {
    const value = this.peek()?.value ?? "";
    this.identifier();
    return value;
  }

  dotted(): string[] {
    if (!this.seesName()) throw this.unexpected("a name");
    const parts = [this.label()];
    while (this.sees(".") && !is(this.peek(1), "*") && this.accept(".")) parts.push(this.label());
    return parts;
  }

  after<T>(phrase: string, parse: (reader: Reader) => T): T {
    this.expect(phrase);
    return parse(this);
  }

  labels(): string[] {
    return this.bracketed(() => this.list(() => this.label()));
  }

  /** The next token, if it is an operator's symbol. */
  get operator(): string | undefined {
    const token = this.peek();
    return token?.kind === "symbol" && operatorCharacters.test(token.value) ? token.value : undefined;
  }

  /** The text that `take` steps over. */
  written(take: () => unknown): string {
    const first = this.index;
    take();
    const { start, end } = this.rangeFrom(first);
    return this.index === first ? "" : this.source.text.slice(start, end);
  }

  /** A string's value. As in Postgres, strings on lines of their own continue it. */
  string(): string {
    const { kind, value = "", start = 0, end } = this.peek() ?? {};
    if (kind !== "string") throw this.unexpected("a string");
    this.index++;
    const next = this.peek();
    const rest = next?.kind === "string" && this.source.text.slice(end, next.start).includes("\n") ? this.string() : "";
    if (value.startsWith("'")) return value.slice(1, -1).replaceAll("''", "'") + rest;
    if (value.startsWith("$")) return value.slice(value.indexOf("$", 1) + 1, -value.indexOf("$", 1) - 1);
    const text = unescaped(value.slice(2, -1));
    if (text === undefined)
      throw errorAt(this.source.text, start, "SYNTAX_ERROR", "The string's escapes make no valid text.");
    return text;
  }
}

/** Joins `::` and each run of operator characters. One ends in a sign only if it has a character that SQL's own lack. */
function withOperators(tokens: Token[]): Token[] {
  const joined: Token[] = [];
  for (const given of tokens) {
    const token: Token = given.value === "?" && given.kind === "parameter" ? { ...given, kind: "symbol" } : given;
    const last = joined.at(-1);
    const value =
      last?.kind === "symbol" && token.kind === "symbol" && last.end === token.start ? last.value + token.value : "";
    const continues = operatorCharacters.test(value) && (!/[-+]$/.test(value) || /[~!@#%^&|`?]/.test(value));
    if (last && (continues || value === "::" || value === ":="))
      joined[joined.length - 1] = { ...last, end: token.end, value };
    else joined.push(token);
  }
  return joined;
}

const controls: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** An escape can give a single byte, so the text is put together from bytes. */
function unescaped(body: string): string | undefined {
  const pieces = body
    .split(/(''|\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.))/su)
    .map((piece, index) => {
      const escaped = piece.slice(1);
      if (index % 2 === 0) return Buffer.from(piece);
      if (/^[0-7]/.test(escaped)) return Buffer.of(Number.parseInt(escaped, 8));
      if (/^x./.test(escaped)) return Buffer.of(Number.parseInt(escaped.slice(1), 16));
      if (!/^u/i.test(escaped)) return Buffer.from(controls[escaped] ?? escaped);
      const code = Number.parseInt(escaped.slice(1), 16);
      return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff)
        ? Buffer.from(String.fromCodePoint(code))
        : Buffer.of(0);
    });
  const bytes = Buffer.concat(pieces);
  const text = bytes.toString();
  return !text.includes("\0") && Buffer.from(text).equals(bytes) ? text : undefined;
}
