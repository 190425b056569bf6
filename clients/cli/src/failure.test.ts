import { LakehouseClientError } from "@lakehouse/client";
import { expect, test } from "vitest";
import { describeFailure, StatementError } from "./failure.ts";

function describeAt(sql: string, line: number) {
  const position = { offset: sql.indexOf("FORM"), line, column: 0 };
  const error = new LakehouseClientError({ reason: "SYNTAX_ERROR", message: "Bad.", hint: "Mend it.", position });
  return describeFailure(new StatementError(sql, error)).split("\n");
}

test("the caret stands under the fault, past tabs and wide characters", () => {
  expect(describeAt("SELECT\r\n\t'東' FORM t\r\nLIMIT 1", 2)).toEqual([
    "error: Bad. [SYNTAX_ERROR]",
    "  2 |  '東' FORM t",
    "            ^",
    "hint: Mend it.",
  ]);
});

test("a long line is shown only around the fault", () => {
  const [, line = "", caret = ""] = describeAt(`SELECT ${"x, ".repeat(500)}FORM ${"y".repeat(500)}`, 1);
  expect(line.length).toBeLessThan(130);
  expect(line.indexOf("FORM")).toBe(caret.indexOf("^"));
});
