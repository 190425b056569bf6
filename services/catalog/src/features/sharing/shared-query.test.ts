import { expect, test } from "vitest";
import { clockPeriod } from "./shared-query.ts";

const noon = Date.parse("2030-01-01T12:00:00Z");

test.each([
  [`SELECT "age", uuid, "sample", 'now()' FROM t`, false, false],
  ["FROM t WHERE day > current_date - 30", false, true],
  ["FROM t WHERE day = today() AND ends > NOW ()", true, true],
  ['FROM t WHERE ends > "current_timestamp"', true, true],
  ["FROM t WHERE born.age() > INTERVAL 18 YEAR", true, true],
  ["FROM t USING SAMPLE 5", true, true],
])("%s is outdated by a minute: %s, and by a day: %s", (sql, byMinute, byDay) => {
  const outdatedBy = (ms: number) => clockPeriod(sql, noon + ms) !== clockPeriod(sql, noon);
  expect([outdatedBy(60_000), outdatedBy(86_400_000)]).toEqual([byMinute, byDay]);
});
