import { timestampDate } from "@bufbuild/protobuf/wkt";
import { expect, test } from "vitest";
import { durationIn, pointInTime, schemaOrTable, tableName } from "./arguments.ts";

test("names may be quoted", () => {
  expect(schemaOrTable("sales")).toEqual({ schema: "sales", table: "" });
  expect(tableName('sales."a.""b"""')).toEqual({ schema: "sales", table: 'a."b"' });
  for (const text of ["sales", "a.b.c", "a.", '"a.b']) expect(() => tableName(text)).toThrow("Expected");
});

test("lengths of time have units", () => {
  expect([durationIn("ms")("1.5s"), durationIn("ms")("2"), durationIn("s")("90d")]).toEqual([1500, 2000, 7_776_000]);
  for (const text of ["0", "-1s", "soon", "90d"]) expect(() => durationIn("ms")(text)).toThrow();
});

test("a time without a zone is UTC", () => {
  expect(timestampDate(pointInTime("2030-01-31 09:00")).toJSON()).toBe("2030-01-31T09:00:00.000Z");
  for (const text of ["2030", "2030-02-31", "yesterday"]) expect(() => pointInTime(text)).toThrow("Expected");
});
