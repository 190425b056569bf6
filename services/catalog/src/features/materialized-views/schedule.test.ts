import { expect, test } from "vitest";
import { missedTurn, overdueSeconds, reschedule, type Scheduled, turnAfter } from "./schedule.ts";

const every = (refresh: Scheduled["refresh"]): Scheduled => ({ refresh, cron: null });
const manual = every("manual");
const cron = (expression: string, timeZone = "") => reschedule(manual, undefined, { expression, timeZone });
const at = (time: string) => new Date(`${time}Z`);

test.each([
  [every("hourly"), "2027-01-06T10:20", "2027-01-06T11:00"],
  [every("daily"), "2027-01-06T10:20", "2027-01-07T00:00"],
  [every("weekly"), "2027-01-06T10:20", "2027-01-11T00:00"],
  [cron("30 6 * * MON-FRI", "Asia/Kolkata"), "2027-01-08T01:00", "2027-01-11T01:00"],
  [cron(" 0 0 L * * "), "2028-02-01T00:00", "2028-02-29T00:00"],
  // Paris skips from two to three o'clock on the first night, and goes through that hour twice on the second.
  [cron("30 2 * * *", "Europe/Paris"), "2027-03-27T12:00", "2027-03-28T01:00"],
  [cron("30 2,14 * * *", "Europe/Paris"), "2027-03-27T18:00", "2027-03-28T01:00"],
  [cron("30 2 * * *", "Europe/Paris"), "2027-10-31T00:30", "2027-11-01T01:30"],
  [cron("*/30 * * * *", "Europe/Paris"), "2027-10-31T00:30", "2027-10-31T01:00"],
])("%j, tried at %s, has its turn at %s and not before", (view, tried, turn) => {
  const around = (ms: number) => new Date(Number(at(turn)) + ms);
  expect(turnAfter(view, at(tried))).toEqual(at(turn));
  expect(missedTurn(view, at(tried), around(-1))).toBeUndefined();
  expect(missedTurn(view, at(tried), around(1))).toEqual(at(turn));
  expect(missedTurn(view, around(1), around(2))).toBeUndefined();
});

test("missed turns become the newest, and only the clock's schedules have any", () => {
  const [tried, now] = [at("2020-01-01T00:00"), at("2027-01-06T10:20:30")];
  expect(missedTurn(cron("* * * * *"), tried, now)).toEqual(at("2027-01-06T10:20"));
  for (const view of [manual, every("on_change")]) expect(missedTurn(view, tried, now)).toBeUndefined();
});

test("a view is overdue from the first turn that should have brought a change in", () => {
  const overdue = (view: Scheduled) => overdueSeconds(view, at("2027-01-06T10:20"), at("2027-01-06T13:00")) / 60;
  const views = [every("on_change"), every("hourly"), cron("0 12 * * *"), every("daily"), manual];
  expect(views.map(overdue)).toEqual([160, 120, 60, 0, 0]);
});

test("an expression stays until another schedule is given", () => {
  const nightly = cron("0 2 * * *");
  expect(nightly).toEqual({ refresh: "cron", cron: { expression: "0 2 * * *", timeZone: "UTC" } });
  for (const refresh of [undefined, "cron"] as const) expect(reschedule(nightly, refresh, undefined)).toEqual(nightly);
  expect(reschedule(nightly, "daily", undefined)).toEqual(every("daily"));
  expect(() => reschedule(manual, "cron", undefined)).toThrow("needs an expression");
  expect(() => reschedule(manual, "daily", { expression: "0 2 * * *", timeZone: "" })).toThrow("not both");
});

test.each([
  ["", "", "no cron expression"],
  ["0 0 2 * * *", "", "exactly 5 parts"],
  ["61 * * * *", "", "minute: 61"],
  ["0 0 30 2 *", "", "no day that will come"],
  ["2099-01-01T00:00:00", "", "no cron expression"],
  [`${"1,".repeat(300)}2 * * * *`, "", "at most 500"],
  ["0 2 * * *", "Europe/Pariss", 'no time zone "Europe/Pariss"'],
  ["0 2 * * *", "+02:00", "no time zone"],
])("%j in %j is refused", (expression, timeZone, message) => {
  expect(() => cron(expression, timeZone)).toThrow(message);
});
