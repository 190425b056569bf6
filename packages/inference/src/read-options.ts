/** How to read a file. Whatever is left out is detected. */

import { LakehouseError } from "@lakehouse/runtime/errors";
import { z } from "zod";
import { isDateFormat } from "./date-format.ts";

const delimiterNames: Record<string, string | undefined> = { tab: "\t", "\\t": "\t", none: "" };

const schema = z
  .object({
    format: z.enum(["csv", "json", "jsonl", "xlsx", "parquet"], "takes csv, json, jsonl, xlsx or parquet"),
    /** Empty for a file of one column. */
    delimiter: z
      .string()
      .regex(/^(tab|\\t|none|[\t !#-/:-@^_`{-~§¦¬·])$/, "takes one sign, tab or none")
      .transform((name) => delimiterNames[name] ?? name),
    quoting: z.enum(["doubled", "backslash", "none"], "takes doubled, backslash or none"),
    encoding: z.string(),
    header: z.boolean(),
    skipRows: z.number().min(0, "takes a count"),
    skipAfterHeader: z.number().min(0, "takes a count").max(100, "takes at most 100"),
    skipFooter: z.number().min(0, "takes a count").max(100, "takes at most 100"),
    padRows: z.boolean(),
    sheet: z.string(),
    records: z.string(),
    dateFormat: z.string().refine(isDateFormat, "takes dmy, mdy, or a pattern of a whole date, such as %d/%m/%y"),
    decimalSeparator: z.enum([".", ","], "takes a point or a comma"),
    nullMarkers: z.array(z.string()),
    trim: z.boolean(),
    columnTypes: z.array(
      z
        .string()
        // The type is spliced into SQL, and this pattern is its only guard against injection.
        .regex(/^.+=\s*[a-z][\w ]*(\(\d+(, *\d+)?\))?(\[\])*$/is, "takes COLUMN=TYPE, such as price=DECIMAL(18,2)")
        .transform((text) => ({ name: text.replace(/=[^=]*$/, ""), type: text.replace(/^.*=/s, "") })),
    ),
  })
  .partial();

export type ReadOptions = z.output<typeof schema>;

/** Takes the options out of `given`. An empty text counts as left out. */
export function parseReadOptions(given: object): ReadOptions {
  const result = schema.safeParse(Object.fromEntries(Object.entries(given).filter(([, value]) => value !== "")));
  if (result.success) return result.data;
  const mistakes = result.error.issues.map(({ path: [name], message }) => `The option ${String(name)} ${message}.`);
  throw new LakehouseError("INVALID_REQUEST", mistakes.join(" "));
}
