/** Parses a FROM clause. */
import { is } from "../../tokens.ts";
import { parseExpression } from "./expressions.ts";
import { parseCall } from "./primaries.ts";
import { parseQuery, seesQuery } from "./queries.ts";
import type { Reader } from "./reader.ts";
import type { Alias, From } from "./tree.ts";

const sided = ["left", "right", "full"].flatMap((side) => [`${side} outer join`, `${side} join`]);
const duckDbJoins = ["semi join", "anti join", "asof join", "asof left join", "positional join"];
const joins = [...sided, "inner join", "cross join", "join", ...duckDbJoins];

export function parseFroms(reader: Reader): From[] {
  return reader.list(() => parseFrom(reader));
}

export function parseFrom(reader: Reader): From {
  for (let left = parseSource(reader); ; ) {
    const at = reader.offset;
    const natural = reader.accept("natural");
    const words = joins.find((each) => reader.accept(each));
    if (!words) return left;
    const isBare = natural || words === "cross join" || words === "positional join";
    const right = isBare ? parseSource(reader) : parseFrom(reader);
    if (!isBare && !reader.sees("on", "using (")) throw reader.unexpected("ON or USING");
    const on = !isBare && reader.accept("on") ? parseExpression(reader) : undefined;
    const using = !isBare && !on && reader.accept("using") ? reader.labels() : undefined;
    left = { kind: "join", at, words: words.toUpperCase(), left, right, natural, on, using };
  }
}

export function parseSource(reader: Reader): From {
  const at = reader.offset;
  const lateral = reader.accept("lateral");
  if (reader.sees("(")) {
    if (!seesQuery(reader, 1)) return reader.bracketed(() => parseFrom(reader));
    return {
      kind: "subquery",
      at,
      lateral,
      query: reader.bracketed(() => parseQuery(reader)),
      alias: parseAlias(reader),
    };
  }
  reader.accept("only");
  const parts = reader.dotted();
  if (reader.sees("(")) {
    const call = parseCall(reader, at, parts);
    return { kind: "function", at, call, ordinality: reader.accept("with ordinality"), alias: parseAlias(reader) };
  }
  const alias = parseAlias(reader);
  const past = reader.sees("at (") && reader.accept("at") ? reader.bracketed(() => parsePast(reader)) : [];
  const sample = reader.written(() => {
    if (!reader.accept("tablesample")) return;
    if (!reader.sees("(")) reader.index++;
    reader.bracketed(() => reader.fragment("a size"));
  });
  // Postgres's sizes are percentages.
  return {
    kind: "table",
    at,
    parts,
    alias,
    past,
    sample: sample.replace(/((?:system|bernoulli)\s*\(\s*[\d.]+)\s*\)$/i, "$1 PERCENT)"),
  };
}

function parsePast(reader: Reader): (From & { kind: "table" })["past"] {
  const unit = reader.written(() => reader.expect("version", "timestamp"));
  reader.expect("=>");
  return [unit, parseExpression(reader)];
}

export function parseAlias(reader: Reader, ...stops: string[]): Alias {
  const isOther = reader.sees(...duckDbJoins, ...stops) || (reader.sees("at (") && is(reader.peek(3), "=>"));
  if (!reader.accept("as") && (isOther || !reader.seesName())) return { columns: [] };
  return { name: reader.label(), columns: reader.sees("(") ? reader.labels() : [] };
}
