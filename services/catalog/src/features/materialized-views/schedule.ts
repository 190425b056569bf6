/** When a materialized view has its turns by the clock. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Cron, Schedule } from "@lakehouse/sql";
import { Cron as Timetable } from "croner";

export interface Scheduled {
  refresh: Schedule;
  cron: Cron | null;
}

const periods: Partial<Record<Schedule, string>> = { hourly: "0 * * * *", daily: "0 0 * * *", weekly: "0 0 * * MON" };
const longestExpression = 500;

const timetableOf = ({ expression, timeZone }: Cron): Timetable =>
  new Timetable(expression, { timezone: timeZone, mode: "5-part", fixedTimeRule: "no-wildcard" });

export function cronOf({ refresh, cron }: Scheduled): Cron | undefined {
  return refresh === "cron" && cron ? { expression: cron.expression, timeZone: cron.timeZone } : undefined;
}

/** Undefined for a view that has no turns by the clock. */
function turnsOf(view: Scheduled): Timetable | undefined {
  const expression = periods[view.refresh];
  const cron = expression ? { expression, timeZone: "UTC" } : cronOf(view);
  return cron && timetableOf(cron);
}

export function turnAfter(view: Scheduled, time: Date): Date | undefined {
  return turnsOf(view)?.nextRun(time) ?? undefined;
}

/** The newest turn that has come since `tried`. It stands for all that were missed. */
export function missedTurn(view: Scheduled, tried: Date, now: Date): Date | undefined {
  const [last] = turnsOf(view)?.previousRuns(1, now) ?? [];
  return last && last > tried ? last : undefined;
}

/** How long ago its schedule should have brought in what changed at `staleSince`, in seconds. */
export function overdueSeconds(view: Scheduled, staleSince: Date, now: Date): number {
  const due = view.refresh === "on_change" ? staleSince : turnAfter(view, staleSince);
  return Math.max(0, (Number(now) - Number(due ?? now)) / 1000);
}

/** What a request makes of the present schedule. An expression implies the schedule `cron`. */
export function reschedule(present: Scheduled, refresh: Schedule | undefined, cron: Cron | undefined): Scheduled {
  if (cron) {
    if (refresh && refresh !== "cron") throw invalid("Give a cron expression or another schedule, not both.");
    return { refresh: "cron", cron: checked({ expression: cron.expression.trim(), timeZone: cron.timeZone || "UTC" }) };
  }
  const wanted = refresh ?? present.refresh;
  if (wanted === "cron" && present.refresh !== "cron") throw invalid("The schedule cron needs an expression.");
  return { refresh: wanted, cron: wanted === "cron" ? present.cron : null };
}

function checked(cron: Cron): Cron {
  const { expression, timeZone } = cron;
  if (expression.length > longestExpression)
    throw invalid(`A cron expression has at most ${longestExpression} characters.`);
  // The library would take a text with a colon for a single date.
  if (!/^[\w\s*,/#?+@-]+$/.test(expression)) throw invalid(`"${expression}" is no cron expression.`);
  if (!isZoneName(timeZone)) {
    const hint = "Give an IANA name, such as Europe/Paris.";
    throw new LakehouseError("INVALID_REQUEST", `There is no time zone "${timeZone.slice(0, 100)}".`, { hint });
  }
  let first: Date | null;
  try {
    first = timetableOf(cron).nextRun();
  } catch (error) {
    throw invalid(`"${expression}" is no cron expression: ${(error as Error).message.replace(/^\w+: /, "")}`);
  }
  if (!first) throw invalid(`The cron expression "${expression}" names no day that will come.`);
  return cron;
}

/** An offset is none, since Postgres and ISO 8601 read its sign in opposite ways. */
function isZoneName(timeZone: string): boolean {
  try {
    return /^[a-z]/i.test(new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}

function invalid(message: string): LakehouseError {
  const hint = 'An expression has the minute, hour, day of the month, month and weekday, as in "30 6 * * MON-FRI".';
  return new LakehouseError("INVALID_REQUEST", message, { hint });
}
