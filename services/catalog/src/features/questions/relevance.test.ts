import { expect, test } from "vitest";
import { mostRelevant } from "./relevance.ts";

function table(fullName: string, columns: string[], comment = "") {
  const [schema = "", name = ""] = fullName.split(".");
  return { schema, name, comment, columns: columns.map((column) => ({ name: column, type: "INTEGER" })) };
}

const tables = [
  ...Array.from({ length: 500 }, (_, n) => table(`logs.day_${n}`, ["id", "total"], "The log of the day")),
  table("hr.t1", ["id"], "What each employee is paid: the salary"),
  table("shop.categories", ["id"]),
  table("shop.order_items", ["id", "UnitPrice"]),
];

test.each([
  ["What is the total of the salaries?", 1, ["t1"]],
  ["Items ordered by category", 2, ["categories", "order_items"]],
  ["Highest unit price", 2, ["categories", "order_items"]],
])("%s", (question, count, names) => {
  expect(mostRelevant(question, tables, "main", count).map(({ name }) => name)).toEqual(names);
});

test("with no word in common, the caller's own schema comes first", () => {
  expect(mostRelevant("Wie viele?", tables, "hr", 1)).toMatchObject([{ name: "t1" }]);
});

test("a wide table keeps its first columns and those that are asked about", () => {
  const wide = table("a.wide", [...Array.from({ length: 900 }, (_, n) => `c${n}`), "margin"]);
  const names = mostRelevant("Mean margin", [wide], "a", 1)[0]?.columns.map(({ name }) => name);
  expect([names?.length, names?.[0], names?.at(-1)]).toEqual([100, "c0", "margin"]);
});
