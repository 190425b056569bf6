/** Text that is misread as a date or a time, each kind with other SQL that reads it rightly. */
import type { TreeNode } from "../tree.ts";
import { isJson, typeOf, unwrapped } from "./plan-nodes.ts";
import { type Detour, withValue } from "./templates.ts";

const date = /^\s*-?\d+[-/\\ ]\d+[-/\\ ]\d+/;
/** A date may be followed by its era, and by a time or an offset, as JDBC sends one. */
const wholeDate = new RegExp(`${date.source}${/( \(BC\))?([ T]\s*\d+:[\s\S]*|\s*(Z|[+-]\d[\d:]*))?\s*$/.source}`);
const postgresEra = /^(\s*[\d-]+)(.*) BC$/;
const twelveHours = /^\s*\d+:\d+:[\d.]+\s*[AaPp][Mm]/;
const afterTime = /:[\d.]*\s+\S/;

const matches = (pattern: RegExp): string => `regexp_matches(__v, '${pattern.source}')`;

const withoutTwelveHours = (tries: string): string[] => [
  `WHEN ${matches(twelveHours)} THEN ${tries ? "NULL" : "error('Only a TIME can have AM or PM. Cast it to TIME first.')"} ELSE __v`,
];

/** For each target type: the sites of casts to it, and the CASE branches that replace the text before the cast. */
const readings: Record<string, { at: string[]; cases(tries: "try_" | ""): string[] }> = {
  DATE: {
    at: ["::date"],
    cases: (tries) => [
      String.raw`WHEN __v LIKE '% BC' THEN regexp_replace(__v, '${postgresEra.source}', '\1 (BC)\2')`,
      `WHEN ${matches(wholeDate)} OR NOT ${matches(date)} THEN __v`,
      // A timestamp is read to its end.
      `ELSE ${tries}cast(__v AS TIMESTAMP)::VARCHAR`,
    ],
  },
  TIME: {
    at: ["::time"],
    cases: (tries) => [
      `WHEN ${matches(twelveHours)}`,
      `THEN ${tries}strptime(replace(__v, ' ', ''), ['%I:%M:%S%p', '%I:%M:%S.%f%p'])::TIME::VARCHAR ELSE __v`,
    ],
  },
  TIME_NS: { at: ["::time_ns"], cases: withoutTwelveHours },
  INTERVAL: { at: ["::interval"], cases: withoutTwelveHours },
  "TIMESTAMP WITH TIME ZONE": {
    at: ["::timestamptz", "::timestamp"],
    // Each branch is a cast of its own, so the rows that name a zone never meet those that don't.
    cases: (tries) => [
      `WHEN ${matches(afterTime)} THEN ${tries}cast(__v AS TIMESTAMPTZ)`,
      `ELSE ${tries}cast(__v AS TIMESTAMPTZ)`,
    ],
  },
};

export function isMisread(text: string): boolean {
  return (date.test(text) && !wholeDate.test(text)) || text.endsWith(" BC") || twelveHours.test(text);
}

export function timeTextDetour(cast: TreeNode): Detour | undefined {
  const reading = readings[typeOf(cast) ?? ""];
  if (!reading || typeOf(cast.child) !== "VARCHAR" || isJson(cast.child)) return undefined;
  const { value: constant } = unwrapped(cast.child);
  if (constant && !isMisread(constant.value ?? "")) return undefined;
  return {
    at: [...reading.at, "cast_to_type"],
    operand: withValue(`CASE ${reading.cases(cast.try_cast ? "try_" : "").join(" ")} END`),
  };
}
