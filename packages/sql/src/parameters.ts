/** A statement's placeholders, and the values that come with them. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, type Json, quoteValue } from "./quote.ts";
import { edited } from "./splice.ts";
import { type Token, tokenize } from "./tokens.ts";

/** Values by the name that DuckDB gives each placeholder: `1`, `2` and so on, or a name in lower case. */
export type Parameters = Record<string, Json>;

export function placeholders(tokens: Token[]): [Token, string][] {
  let highest = 0;
  return tokens
    .filter((token) => token.kind === "parameter")
    .map((token) => {
      const written = token.value.slice(1) || String(highest + 1);
      if (!/^\d+$/.test(written)) return [token, foldName(written)];
      highest = Math.max(highest, Number(written));
      return [token, String(Number(written))];
    });
}

/** Matches what the caller sent, a list or an object, to the placeholders. Each must have a value, and no more. */
export function matchParameters(tokens: Token[], given: Json | undefined): Parameters {
  if (given != null && typeof given !== "object") throw mismatch("`parameters` must be a list or an object.");
  const entries: [string, Json][] = Array.isArray(given)
    ? given.map((value, index) => [String(index + 1), value])
    : Object.entries(given ?? {}).map(([name, value]) => [foldName(name.replace(/^\$/, "")), value]);
  const parameters = Object.fromEntries(entries);
  const wanted = new Set(placeholders(tokens).map(([, name]) => name));
  for (const name of wanted) if (!Object.hasOwn(parameters, name)) throw mismatch(`Parameter $${name} has no value.`);
  for (const [name, value] of entries) {
    if (!wanted.has(name)) throw mismatch(`The statement has no parameter $${name}.`);
    if (!isPlain(value)) {
      throw mismatch(
        `Parameter $${name} must be a single value, or a list of values of one type.`,
        "Send JSON text and cast it.",
      );
    }
  }
  return parameters;
}

function isPlain(value: Json): boolean {
  const types = new Set([value].flat().flatMap((item) => (item === null ? [] : [typeof item])));
  return types.size <= 1 && !types.has("object");
}

function mismatch(message: string, hint?: string): LakehouseError {
  return new LakehouseError("INVALID_REQUEST", message, { hint });
}

/** The text with each placeholder replaced by its value, for the few places where DuckDB takes no parameter. */
export function inlineParameters(text: string, parameters: Parameters): string {
  if (Object.keys(parameters).length === 0) return text;
  const edits = placeholders(tokenize(text)).map(([token, name]) => ({
    ...token,
    text: ` ${quoteValue(parameters[name] ?? null)} `,
  }));
  return edited(text, edits);
}
