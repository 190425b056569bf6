/** Picks each column's reading once the survey is done, or says why the file is refused. Pure. */
import { FileRefusal, type Finding } from "@lakehouse/delimited";
import type { Wanted } from "./candidates.ts";
import type { Cell } from "./column.ts";
import type { Convention, Reading } from "./reading.ts";
import { contenders, type Trial } from "./trial.ts";

interface Evidence {
  /** For each column, a value that its two contending readings convert differently. */
  doubts: Map<Trial, Cell>;
  wanted: (Wanted | undefined)[];
  delimiter: string | undefined;
}

interface Fault extends Finding {
  hint: string;
}

const dates = { reason: "may have the day or the month first.", hint: "Give the option dateFormat as dmy or mdy." };
const numbers = {
  reason: "may have a decimal separator or a thousands separator.",
  hint: 'Give the option decimalSeparator as "." or ",".',
};

/** Refuses the file if any column has no reading, or is ambiguous between two. */
export function chooseReadings(trials: Trial[], evidence: Evidence): Reading[] {
  const verdicts = verdictsOn(trials, evidence);
  const faults = verdicts.filter((verdict) => "reason" in verdict);
  if (faults.length === 0) return verdicts as Reading[];
  const hints = new Set(faults.map(({ hint }) => hint));
  throw new FileRefusal(
    faults.map(({ hint: _, ...finding }) => finding),
    [...hints].join(" "),
  );
}

export function verdictsOn(trials: Trial[], { doubts, wanted, delimiter }: Evidence): (Reading | Fault)[] {
  const showsHabit = ({ column }: Trial): boolean => !column.kinds.includes("number") || !!column.withCommas;
  const clear = trials.filter((trial) => contenders(trial).length === 1 && showsHabit(trial));
  const evident = new Set(clear.map(({ readings }) => readings[0]?.convention));

  /** Where two conventions read a column differently, follow the file's other columns, or else common usage. */
  function decide(trial: Trial, doubt: Cell): Reading | undefined {
    const both = contenders(trial);
    const supported = both.filter(({ convention }) => evident.has(convention));
    if (supported.length > 0) return supported.length === 1 ? supported[0] : undefined;
    // Among native numbers, read the text `1,500` with a decimal point. The text `1.500` stays ambiguous: with a
    // decimal point, it would have been stored as a number too.
    if (trial.column.withCommas) return both.find(({ convention }) => convention === "." && doubt.value.includes(","));
    if (delimiter !== "," && looksGrouped(trial)) return undefined;
    return both.find(({ convention }) => isUsual(convention, doubt, delimiter));
  }

  return trials.map((trial, index): Reading | Fault => {
    const both = contenders(trial);
    const doubt = doubts.get(trial);
    const chosen = doubt ? decide(trial, doubt) : both[0];
    if (chosen && !chosen.unfit) return chosen;
    const column = trial.column.header;
    if (doubt && !chosen)
      return { ...doubt, column, ...(both.some((each) => each.convention === "dmy") ? dates : numbers) };
    const cell = (chosen?.convention && trial.failures[chosen.convention]) ?? trial.misfit;
    return { ...cell, column, ...misfit(wanted[index]) };
  });
}

/** Whether points seem to group thousands: a program that writes 1.5 as `1.500` would write 12 as `12.000`. */
function looksGrouped({ column: { samples } }: Trial): boolean {
  const has = (pattern: RegExp): boolean => samples.some(({ value }) => pattern.test(value));
  return has(/^-?\d+\.\d\d0$/) && has(/^-?[1-9]\d*$/);
}

export function misfit(wanted: Wanted | undefined): Fault {
  return {
    reason: `doesn't convert to the ${wanted?.declared ? "declared" : "column's"} type, ${wanted?.type}, without loss.`,
    hint: "Mend the value. If it stands for a missing one, name it in the option nullMarkers; a date may need the option dateFormat.",
  };
}

function isUsual(convention: Convention | undefined, { value }: Cell, delimiter: string | undefined): boolean {
  // Nobody who writes dates with points puts the month first.
  if (convention === "dmy") return /^\d+\./.test(value);
  // Semicolons are the delimiter where commas are decimal. Elsewhere, 1.234 is what any program writes.
  return convention === "." && (delimiter === "," || (delimiter !== ";" && !value.includes(",")));
}
