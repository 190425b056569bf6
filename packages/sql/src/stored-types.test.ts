import { expect, test } from "vitest";
import { declaredType, downloadedType, storedType, widens } from "./stored-types.ts";
import { parseType } from "./types.ts";

const unsupported = expect.objectContaining({ reason: "UNSUPPORTED_TYPE" });

test.each([
  ["TIMESTAMP WITH TIME ZONE[]", "TIMESTAMP WITH TIME ZONE[]"],
  ["HUGEINT", "DECIMAL(38,0)"],
  ['"NULL"', "INTEGER"],
  ["FLOAT[3]", "FLOAT[]"],
  ["ENUM('a,)', 'b')", "VARCHAR"],
  ['MAP(VARCHAR, STRUCT("a ""b" UHUGEINT[], c DATE))', 'MAP(VARCHAR, STRUCT("a ""b" DECIMAL(38,0)[], "c" DATE))'],
])("a query's %s is stored as %s", (type, stored) => {
  expect(storedType("c", type)).toBe(stored);
});

test.each(["INTERVAL", "BIT", "BIGNUM", "TIME WITH TIME ZONE", "UNION(a INTEGER)", "STRUCT(INTEGER, DATE)"])(
  "%s can't be stored, and is downloaded as text",
  (type) => {
    expect(() => storedType("c", `${type}[]`)).toThrow(unsupported);
    expect(downloadedType(`${type}[]`)).toBe("VARCHAR[]");
  },
);

test("a declared type is never replaced by another", () => {
  expect(declaredType("c", "DECIMAL(9,2)")).toBe("DECIMAL(9,2)");
  for (const type of ["HUGEINT", "INTEGER[2]"]) expect(() => declaredType("c", type)).toThrow(unsupported);
});

test.each([
  ["INTEGER", "BIGINT", true],
  ["UINTEGER", "BIGINT", true],
  ["INTEGER", "DECIMAL(12,2)", true],
  ["DECIMAL(9,2)[]", "DECIMAL(10,3)[]", true],
  ["STRUCT(a TINYINT)", "STRUCT(A INTEGER, b DATE)", true],
  ["BIGINT", "INTEGER", false],
  ["INTEGER", "UBIGINT", false],
  ["UINTEGER", "INTEGER", false],
  ["INTEGER", "DECIMAL(11,2)", false],
  ["DECIMAL(9,2)", "DECIMAL(9,3)", false],
  ["FLOAT", "DOUBLE", false],
  ["STRUCT(a INTEGER, b DATE)", "STRUCT(a INTEGER)", false],
])("%s widens to %s: %s", (from, to, expected) => {
  expect(widens(parseType(from), parseType(to))).toBe(expected);
});

test.each(["VARIANT[]", "STRUCT(a VARIANT)[]", "MAP(VARCHAR, VARIANT)"])(
  "%s is refused, and downloads with JSON",
  (type) => {
    expect(() => declaredType("c", type)).toThrow("a VARIANT inside another type");
    expect(downloadedType(type).replaceAll('"', "")).toBe(type.replace("VARIANT", "JSON"));
    expect(downloadedType("VARIANT")).toBe("VARIANT");
  },
);
