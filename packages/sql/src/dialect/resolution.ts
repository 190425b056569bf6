/** Chooses among the forms of a function or an operator by its arguments' types, as Postgres does. Pure. */
import { coerce, held, settled, unified } from "./casts.ts";
import type { Routine } from "./routines/routine.ts";
import { arrayOf, distance, isFloat, isNumber, mistake, spelling, type Type, typeCalled } from "./types.ts";
import type { Locale, Value } from "./values.ts";

const preferred = ["text", "float8", "timestamptz", "interval", "bool"];

function takenAs({ takes }: Routine, count: number): string[] | undefined {
  if (takes.at(-1) !== "...") return takes.length === count ? takes : undefined;
  return count >= takes.length - 1
    ? Array.from({ length: count }, (_, at) => takes[Math.min(at, takes.length - 2)] as string)
    : undefined;
}

/** An exact match counts for most, then a cast to the type that Postgres prefers among its kind. */
function cost({ type, fields }: Value, wanted: string, isOperator: boolean): number | undefined {
  if (wanted === "any") return isOperator && type.element ? undefined : 150;
  if (fields || wanted === "record") return fields && wanted === "record" ? 0 : undefined;
  if (wanted === "element") return type.element && isOperator ? undefined : type.name === "unknown" ? 130 : 1;
  // A string beside a `varchar` is text, and not an array of those.
  if (wanted === "array") return type.element ? 0 : type.name === "unknown" ? 220 : undefined;
  const steps = type.name === "unknown" ? 5 : distance(type, wanted);
  if (!steps) return steps;
  return wanted === "text" ? 100 : preferred.includes(wanted) ? 101 : 101 + steps;
}

export function choose(name: string, forms: Routine[], given: Value[], isOperator: boolean): Routine {
  const cheapest = (args: Value[], isExact = false): Routine | undefined => {
    const hasArray = args.some(({ type }) => type.element);
    // A string is taken for an array only beside one, or where nothing else would do.
    const offered = hasArray || !isOperator ? forms : forms.filter(({ takes }) => !takes.includes("array"));
    const priced = offered.flatMap((form) => {
      const costs = takenAs(form, args.length)?.map((wanted, at) => cost(args[at] as Value, wanted, isOperator));
      const total = costs?.reduce<number>((sum, each) => sum + (each ?? Number.NaN), 0) ?? Number.NaN;
      return total === 0 || (total > 0 && !isExact) ? { form, total } : [];
    });
    return priced.sort((a, b) => a.total - b.total)[0]?.form;
  };
  const known = given.filter(({ type }) => type.name !== "unknown");
  // An operator first takes a string for a value of its other operand's type. A `real` beside another number is widened.
  const alike =
    isOperator && given.length === 2 && known.length === 1 ? cheapest([...known, ...known], true) : undefined;
  const isMixed =
    isOperator &&
    known.length === 2 &&
    known.every(({ type }) => isNumber(type)) &&
    known.some(({ type }) => isFloat(type)) &&
    known[0]?.type.name !== known[1]?.type.name;
  const form = alike ?? cheapest(isMixed ? known.map((arg) => ({ ...arg, type: typeCalled("float8") })) : given);
  if (form) return form;
  const types = given.map(({ type, fields }) => (fields ? "record" : spelling(type)));
  const what = isOperator
    ? `operator does not exist: ${types.toSpliced(-1, 0, name).join(" ")}`
    : `function ${name}(${types.join(", ")}) does not exist`;
  throw mistake(what, "You might need to add explicit type casts.");
}

/** The arguments in the types that the form takes, and the type that its `element` stands for. */
export function fitted(
  form: Routine,
  given: Value[],
  locale: Locale,
  keepsRaw: boolean,
): { args: Value[]; element?: Type } {
  const takes = takenAs(form, given.length) ?? [];
  const shared = given.flatMap((arg, at) => {
    if (takes[at] === "element") return arg;
    return takes[at] === "array" && arg.type.element ? { sql: "NULL", type: arg.type.element } : [];
  });
  const element = takes.some((each) => each === "element" || each === "array")
    ? unified(shared, locale).type
    : undefined;
  const args = given.map((arg, at) => {
    const wanted = takes[at] as string;
    if (wanted === "any" || wanted === "record") return settled(arg);
    if (element && wanted === "element") return held(arg, element, locale);
    if (element && wanted === "array") return coerce(arg, arrayOf(element), locale);
    const made = coerce(arg, typeCalled(wanted), locale);
    return keepsRaw ? made : settled(made);
  });
  return { args, element };
}
