/** Calls of functions. Those that SQL writes with FROM or IN are printed as plain calls. */
import { is } from "../tokens.ts";
import { dataType } from "./data-type.ts";
import { expression, expressions, namedExpressions, sortKeys, value } from "./expression.ts";
import { functions, generators } from "./functions.ts";
import { foldSparkName, sparkName, sparkText } from "./quote.ts";
import { spaced, type Walk } from "./walk.ts";
import { windowSpecification } from "./window.ts";

const units = "year quarter month week day dayofyear hour minute second millisecond microsecond".split(" ");
const takeUnits = ["timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff"];
const trims: Record<string, string> = { "": "trim", BOTH: "trim", LEADING: "ltrim", TRAILING: "rtrim" };

function allowedName(walk: Walk, allowed: (name: string) => boolean): string {
  const name = foldSparkName(walk.peek()?.value ?? "");
  if (!allowed(name)) throw walk.refuse(`The function "${name.slice(0, 100)}" can't be used here on Spark.`);
  walk.identifier();
  return name;
}

export function tableCall(walk: Walk): string {
  const name = allowedName(walk, (each) => generators.has(each) || each === "range");
  return sparkName(name) + walk.brackets(expressions);
}

export function call(walk: Walk): string {
  const name = allowedName(walk, (each) => functions.has(each) || generators.has(each));
  return spaced(
    walk.bracketed(() => specialCall(walk, name) ?? plainCall(walk, name)),
    walk.clause("within group", () => walk.brackets(() => spaced(walk.need("order by"), sortKeys(walk)))),
    walk.sees("filter (")
      ? walk.need("filter") + walk.brackets(() => spaced(walk.need("where"), expression(walk)))
      : "",
    walk.take("ignore nulls", "respect nulls"),
    walk.clause("over", windowSpecification),
  );
}

function plainCall(walk: Walk, name: string): string {
  if (name === "count" && walk.sees("* )")) return `\`count\`(${walk.need("*")})`;
  const list = walk.sees(")") ? "" : spaced(walk.take("distinct", "all"), walk.commas(argument));
  return spaced(`${sparkName(name)}(${list})`, walk.take("ignore nulls"));
}

function argument(walk: Walk): string {
  const { tokens } = walk.source;
  const arrow = walk.sees("(") ? walk.afterBrackets() : walk.index + 1;
  if (!is(tokens[arrow], "-") || !is(tokens[arrow + 1], ">")) return expression(walk);
  return spaced(walk.sees("(") ? walk.columnList() : walk.column(), walk.need("- >"), expression(walk));
}

function specialCall(walk: Walk, name: string): string | undefined {
  if (takeUnits.includes(name) && is(walk.peek(), ...units) && is(walk.peek(1), ",")) {
    const unit = walk.peek()?.value;
    const column = walk.column();
    const second = after(walk, ",");
    // With two arguments, the first is a column that has a unit's name.
    if (!walk.accept(",")) return `${sparkName(name)}(${column}, ${second})`;
    return `${name}(${unit}, ${second}, ${value(walk)})`;
  }
  switch (name) {
    case "cast":
    case "try_cast":
      return `${name.toUpperCase()}(${expression(walk)} ${walk.need("as")} ${dataType(walk)})`;
    case "struct":
      return `STRUCT(${namedExpressions(walk)})`;
    case "extract":
      return `\`extract\`(${sparkText(walk.identifier())}, ${after(walk, "from")})`;
    case "position":
    case "substr":
    case "substring":
    case "overlay": {
      const list = [value(walk)];
      while (walk.accept(",", "in", "placing", "from", "for")) list.push(value(walk));
      return `${sparkName(name)}(${list.join(", ")})`;
    }
    case "trim":
      return trim(walk);
    case "from_json":
      return fromJson(walk);
    case "to_json":
      return toJson(walk);
  }
  return undefined;
}

function after(walk: Walk, word: string): string {
  walk.expect(word);
  return value(walk);
}

function trim(walk: Walk): string {
  const name = trims[walk.take("both", "leading", "trailing")];
  const list = walk.sees("from") ? [] : [value(walk)];
  if (walk.accept("from", ",")) list.push(value(walk));
  return `\`${name}\`(${list.join(", ")})`;
}

/** A schema that is written in JSON can name a Java class, which Spark would load. */
function fromJson(walk: Walk): string {
  const json = expression(walk);
  walk.expect(",");
  const schema = walk.peek();
  if (schema?.kind !== "string" || schema.value.includes("{") || !is(walk.peek(1), ")"))
    throw walk.refuse("from_json takes a value, and one string with a schema such as 'a INT, b STRING'.");
  return `\`from_json\`(${json}, ${walk.text()})`;
}

/** Refuses options, because an option can also name a Java class. */
function toJson(walk: Walk): string {
  const argument = expression(walk);
  if (walk.sees(",")) throw walk.refuse("to_json takes no options.");
  return `\`to_json\`(${argument})`;
}
