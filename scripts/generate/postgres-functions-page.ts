import { type Routine, refusedNames, routineGroups } from "@lakehouse/sql/dialect";
import { code, page, table } from "./markdown.ts";

const introduction = `These have Postgres's meaning in [its dialect](../postgres-dialect.md). A name that only DuckDB has keeps DuckDB's.
Arguments are cast as in Postgres. \`any\` takes any type, \`element\` and \`array\` share one, and \`_text\` is an array of \`text\`.
A name that *agrees* is run by DuckDB's function of that name.`;

function row([name, forms]: [string, Routine[]]): string[] {
  const signatures = forms.map(({ takes, gives, kind }) =>
    code(`(${takes.join(", ")}) ${kind === "set" ? "setof " : ""}${gives}`),
  );
  return [code(name), signatures.join(", "), forms.every(({ agrees }) => agrees) ? "agrees" : "translated"];
}

export function postgresFunctionsPage(): string {
  const groups = Object.entries(routineGroups).flatMap(([title, forms]) => {
    const names = [...Map.groupBy(forms, ({ name }) => name)].sort(([a], [b]) => (a < b ? -1 : 1));
    return [`## ${title}`, table(["Name", "Takes and gives", "Is"], names.map(row))];
  });
  return page("Postgres's functions and operators", "packages/sql/src/dialect/routines", [
    introduction,
    ...groups,
    "## Refused",
    `Both dialects have these, with other meanings: ${[...refusedNames].map(code).join(", ")}.`,
  ]);
}
