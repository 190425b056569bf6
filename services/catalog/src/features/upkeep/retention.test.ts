import { expect, test } from "vitest";
import { dayMs, type Retention, withSetting } from "./retention.ts";

const ofSchema: Retention = { days: 7, source: "schema", daysInForce: 7 };
const inForce = (days: number | null, formerDays: number, daysLater: number, inherited = ofSchema) =>
  withSetting(inherited, { days, formerDays, changedAt: new Date(0) }, "table", daysLater * dayMs).daysInForce;

test("a longer retention is in force at once, and a shorter one after a day", () => {
  expect([inForce(90, 7, 0), inForce(1, 7, 0.99), inForce(1, 7, 1)]).toEqual([90, 7, 1]);
});

test("unsetting a longer retention also waits a day", () => {
  expect([inForce(null, 90, 0.5), inForce(null, 90, 1), inForce(null, 1, 0)]).toEqual([90, 7, 7]);
});

test("a table that follows its schema has the schema's grace", () => {
  expect(inForce(null, 2, 5, { ...ofSchema, daysInForce: 30 })).toBe(30);
});
