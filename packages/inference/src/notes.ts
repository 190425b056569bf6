/** What the user should know about how a column was read. */
import { shown } from "@lakehouse/delimited";
import type { Wanted } from "./candidates.ts";
import type { Reading } from "./reading.ts";
import type { Trial } from "./trial.ts";

/** Values that are left as they are, because taking them for what they resemble would be a guess. */
const lookalikes = [
  {
    type: "VARCHAR",
    value: /^\d\d?([-/.])(\d\d?|[A-Za-z]{3})\1\d\d\b/,
    note: "is text. If it holds dates, give the option dateFormat, such as %d/%m/%y",
  },
  {
    type: "VARCHAR",
    value: /^(-?\p{Sc} ?-?[\d.,]+|-?[\d.,]+( ?[\p{Sc}%]| \p{L}{1,3}))$/u,
    note: "is text, because its numbers have units",
  },
  {
    type: "BIGINT",
    header: /date|day/i,
    value: /^[345]\d{4}$/,
    note: "holds numbers. If they are a spreadsheet's dates, format them as dates and save the file again",
  },
];

export function explain(trial: Trial, reading: Reading, wanted: Wanted | undefined): string[] {
  const widened = wanted && wanted.type !== reading.type && `needs ${reading.type}, which is wider than ${wanted.type}`;
  const notes = [reading.note, wanted ? widened : explainNew(trial, reading)];
  return notes.filter(Boolean).map((note) => `Column ${shown(trial.column.header)} ${note}.`);
}

function explainNew({ column: { header, samples }, misfit }: Trial, reading: Reading): string | undefined {
  if (reading.empty) return "has no values, so it is text";
  if (misfit && reading.type === "VARCHAR") return `is text because line ${misfit.line} holds ${shown(misfit.value)}`;
  const alike = lookalikes.filter((each) => each.type === reading.type && each.header?.test(header) !== false);
  return samples.length > 0
    ? alike.find((each) => samples.every(({ value }) => each.value.test(value)))?.note
    : undefined;
}
