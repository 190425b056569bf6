/** Picks each column's reading once the survey is done, or says why the file is refused. Pure. */
import { FileRefusal, type Finding, shown } from "../refusal.ts";
import type { Cell } from "../source.ts";
import type { Wanted } from "./candidates.ts";
import type { Convention, Reading } from "./reading.ts";
import { contenders, type Trial } from "./trial.ts";

const dates = { reason: "may have the day or the month first.", hint: "Give --date-format dmy or --date-format mdy." };
const numbers = {
  reason: "may have a decimal separator or a thousands separator.",
  hint: 'Give --decimal-separator "." or --decimal-separator ",".',
};
const misfitHint =
  "Mend the value. If it stands for a missing one, name it with --null; a date may need --date-format.";

export function refuseMisfits(trials: Trial[], wanted: (Wanted | undefined)[]): void {
  const findings = trials.flatMap(({ column, readings, misfit }, index): Finding[] => {
    if (readings.length > 0) return [];
    const whose = wanted[index]?.declared ? "the declared type" : "the column's type";
    return [
      {
        ...misfit,
        column: column.header,
        reason: `doesn't convert to ${whose}, ${wanted[index]?.type}, without loss.`,
      },
    ];
  });
  if (findings.length > 0) throw new FileRefusal(findings, misfitHint);
}

/** Where two conventions read a column differently, the file's other columns decide, and then its delimiter. */
export function chooseReadings(trials: Trial[], doubts: Map<Trial, Cell>, delimiter: string | undefined): Reading[] {
  const clear = trials.filter((trial) => contenders(trial).length === 1 && !trial.column.kinds.includes("number"));
  const evident = new Set(clear.map(({ readings }) => readings[0]?.convention));
  const findings: Finding[] = [];
  const hints = new Set<string>();
  const chosen = trials.map((trial) => {
    const both = contenders(trial);
    const [best] = both as [Reading];
    const doubt = doubts.get(trial);
    if (!doubt) return best;
    const supported = both.filter(({ convention }) => evident.has(convention));
    const usual = supported.length === 0 && both.find(({ convention }) => isUsual(convention, doubt, delimiter));
    const winner = usual || (supported.length === 1 ? supported[0] : undefined);
    if (winner) return winner;
    const { reason, hint } = best.convention === "dmy" || best.convention === "mdy" ? dates : numbers;
    findings.push({ ...doubt, column: trial.column.header, reason });
    hints.add(hint);
    return best;
  });
  if (findings.length > 0) throw new FileRefusal(findings, [...hints].join(" "));
  return chosen;
}

/** Semicolons are the delimiter where commas are decimal. Elsewhere, 1.234 is what any program writes. */
function isUsual(convention: Convention | undefined, { value }: Cell, delimiter: string | undefined): boolean {
  return convention === "." && (delimiter === "," || (delimiter !== ";" && !value.includes(",")));
}

/** What the user should know about how a column was read. */
export function explain({ column, misfit }: Trial, reading: Reading, wanted: Wanted | undefined): string[] {
  const name = `Column ${shown(column.header)}`;
  if (reading.note) return [`${name} ${reading.note}.`, ...explainWidening(name, reading, wanted)];
  if (wanted || reading.type !== "VARCHAR" || column.typed) return explainWidening(name, reading, wanted);
  if (reading.empty) return [`${name} has no values, so it is text.`];
  if (misfit) return [`${name} is text because line ${misfit.line} holds ${shown(misfit.value)}.`];
  const values = column.samples.map(({ value }) => value);
  const hasShortYears =
    values.length > 0 && values.every((value) => /^\d\d?([-/.])(\d\d?|[A-Za-z]{3})\1\d\d\b/.test(value));
  return hasShortYears ? [`${name} is text. If it holds dates, give their --date-format, such as %d/%m/%y.`] : [];
}

function explainWidening(name: string, { type }: Reading, wanted: Wanted | undefined): string[] {
  return wanted && wanted.type !== type ? [`${name} needs ${type}, which is wider than ${wanted.type}.`] : [];
}
