/**
 * The table of Postgres's functions and operators. The tests compare each form with Postgres, and the reference page is
 * made from it. A name that only DuckDB has keeps its meaning, and one that both have is here or among the refused.
 */

import { typeOids } from "../../postgres/references.ts";
import { constantOf } from "../literals.ts";
import { int4, spelling, text, typeCalled } from "../types.ts";
import { aggregateRoutines } from "./aggregates.ts";
import { arrayRoutines } from "./arrays.ts";
import { catalogRoutines } from "./catalog.ts";
import { jsonRoutines } from "./json.ts";
import { numberRoutines } from "./numbers.ts";
import { patternRoutines } from "./patterns.ts";
import { type Routine, scalar, typed } from "./routine.ts";
import { textRoutines } from "./text.ts";
import { timeRoutines } from "./times.ts";

const nulls =
  (test: string): Routine["sql"] =>
  ({ args }) =>
    typed(`(${args.map(({ sql }) => `CAST(${sql} ${test} AS INTEGER)`).join(" + ")})`, int4);

const otherRoutines: Routine[] = [
  ...scalar(
    "coalesce(element, ...) element",
    ({ args }) => `coalesce(${args.map((_, at) => `$${at + 1}`).join(", ")})`,
  ),
  ...["greatest", "least"].flatMap((name) =>
    scalar(`${name}(element, ...) element`, ({ args }) => `${name}(${args.map((_, at) => `$${at + 1}`).join(", ")})`),
  ),
  ...scalar("num_nulls(any, ...) int4", nulls("IS NULL")),
  ...scalar("num_nonnulls(any, ...) int4", nulls("IS NOT NULL")),
  ...scalar("pg_typeof(any) regtype", ({ args: [value], ...locale }) => {
    const type = value?.type ?? text;
    const oid = typeOids.get(type.name);
    const name = constantOf(oid ? String(oid) : spelling(type), oid ? typeCalled("regtype") : text, locale);
    // The argument stays, since it may be an aggregate or a set.
    return value?.text !== undefined
      ? name
      : typed(`(CASE WHEN ${value?.sql} IS NULL OR true THEN ${name.sql} END)`, name.type);
  }),
  ...scalar("current_user current_role session_user user current_schema current_database current_catalog() name").map(
    (form) => ({ ...form, sql: `"${form.name}"()` }),
  ),
];

export const routineGroups: Record<string, Routine[]> = {
  Numbers: numberRoutines,
  Text: textRoutines,
  Patterns: patternRoutines,
  "Dates and times": timeRoutines,
  Arrays: arrayRoutines,
  JSON: jsonRoutines,
  "Aggregates and windows": aggregateRoutines,
  Catalog: catalogRoutines,
  Others: otherRoutines,
};

export const routines = Map.groupBy(Object.values(routineGroups).flat(), ({ name }) => name);

/** Names that both dialects have, and whose meaning in Postgres isn't given. */
export const refusedNames: ReadonlySet<string> = new Set(
  `bit_count current_time enum_first enum_last enum_range get_bit json_object set_bit <->`.split(" "),
);
