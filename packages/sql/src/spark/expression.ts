/** Expressions. Operators are printed in the order in which they came, so Spark gives them their precedence. */
import { is } from "../tokens.ts";
import { call } from "./call.ts";
import { dataType, intervalLiteral } from "./data-type.ts";
import { subquery } from "./query.ts";
import { foldSparkName, sparkName } from "./quote.ts";
import { spaced, type Walk } from "./walk.ts";

/** Longer ones come before those that they begin with. */
const operators = "< = >,> > >,< <,> >,< =,> =,< >,! =,= =,| |,=,<,>,+,-,*,/,%,&,|,^,div".split(",");
const typedLiterals = ["date", "timestamp", "timestamp_ntz", "timestamp_ltz", "x"];
const noColumns = ["select", "from", "where", "having", "union", "join", "on", "as", "and", "or", "when", "then"];
/** Unless a column has such a name, Spark resolves it to a file's path or to details of its own session. */
const aboutSpark = ["_metadata", "current_user", "session_user", "current_path"];

export function expression(walk: Walk): string {
  return walk.nested(() => {
    const parts: string[] = [];
    do {
      while (walk.accept("not", "!")) parts.push("NOT");
      parts.push(predicate(walk), walk.take("and", "or"));
    } while (parts.at(-1));
    return parts.slice(0, -1).join(" ");
  });
}

export function expressions(walk: Walk): string {
  return walk.commas(expression);
}

export function sortKeys(walk: Walk): string {
  return walk.commas(() => spaced(expression(walk), walk.take("asc", "desc"), walk.take("nulls first", "nulls last")));
}

function predicate(walk: Walk): string {
  const left = value(walk);
  if (walk.accept("is")) {
    const not = walk.take("not");
    if (!walk.accept("distinct from")) return spaced(left, "IS", not, walk.need("null", "true", "false", "unknown"));
    return `(${not ? "" : "NOT "}(${left}) <=> (${value(walk)}))`;
  }
  const not = walk.take("not");
  const test = (not ? walk.need : walk.take).call(walk, "between", "in", "like", "ilike", "rlike", "regexp");
  return test ? spaced(left, not, test, operandOf(walk, test)) : left;
}

function operandOf(walk: Walk, test: string): string {
  if (test === "BETWEEN") return spaced(value(walk), walk.need("and"), value(walk));
  if (test === "IN") return walk.seesSubquery() ? subquery(walk) : walk.brackets(expressions);
  if (test.endsWith("LIKE") && walk.sees("any (", "some (", "all ("))
    return spaced(walk.need("any", "some", "all"), walk.brackets(expressions));
  return spaced(
    value(walk),
    walk.clause("escape", () => walk.text()),
  );
}

/** An expression with no logical operator or test outside brackets. */
export function value(walk: Walk): string {
  const parts: string[] = [];
  do {
    while (is(walk.peek(), "-", "+", "~")) parts.push(walk.need("-", "+", "~"));
    parts.push(suffixed(walk), walk.sees("| >") ? "" : walk.take(...operators));
  } while (parts.at(-1));
  return parts.slice(0, -1).join(" ");
}

function suffixed(walk: Walk): string {
  let text = primary(walk);
  while (is(walk.peek(), ".", "[", ":", "collate")) {
    if (walk.accept(".")) text += ` .${walk.sees("*") ? star(walk) : field(walk)}`;
    else if (walk.accept("[")) text += `[${expression(walk)}${walk.need("]")}`;
    else if (walk.accept("collate")) text += ` COLLATE ${sparkName(walk.identifier())}`;
    else text += ` ${walk.need(": :")} ${dataType(walk)}`;
  }
  return text;
}

function primary(walk: Walk): string {
  const token = walk.peek();
  const next = walk.peek(1);
  if (token?.kind === "number") return walk.literal("number");
  if (token?.kind === "string") return walk.text();
  if (is(token, "?", ":")) return walk.parameter();
  if (is(token, "*")) return star(walk);
  if (is(token, "(")) return walk.seesSubquery() ? subquery(walk) : walk.brackets(namedExpressions);
  if (!token || token.kind === "symbol" || is(token, ...noColumns)) throw walk.unexpected("an expression");
  if (is(token, "null", "true", "false")) return walk.need("null", "true", "false");
  if (is(token, "case")) return caseExpression(walk);
  if (is(token, "exists") && walk.seesSubquery(walk.index + 1)) return spaced(walk.need("exists"), subquery(walk));
  if (is(token, ...typedLiterals) && next?.kind === "string") return spaced(walk.need(...typedLiterals), walk.text());
  return intervalLiteral(walk) ?? (is(next, "(") ? call(walk) : field(walk));
}

/** The fields of a struct. */
export function namedExpressions(walk: Walk): string {
  return walk.commas(() =>
    spaced(
      expression(walk),
      walk.clause("as", () => sparkName(walk.identifier())),
    ),
  );
}

function star(walk: Walk): string {
  walk.takesAllColumns = true;
  return walk.need("*");
}

function field(walk: Walk): string {
  if (aboutSpark.includes(foldSparkName(walk.peek()?.value ?? "")))
    throw walk.refuse(`"${walk.peek()?.value}" can't be used on Spark.`);
  if (is(walk.peek(1), "(")) throw walk.refuse("On Spark, a function's name has no schema.");
  return walk.column();
}

function caseExpression(walk: Walk): string {
  const parts = [walk.need("case"), walk.sees("when") ? "" : expression(walk)];
  do parts.push(spaced(walk.need("when"), expression(walk), walk.need("then"), expression(walk)));
  while (walk.sees("when"));
  return spaced(parts.join(" "), walk.clause("else", expression), walk.need("end"));
}
