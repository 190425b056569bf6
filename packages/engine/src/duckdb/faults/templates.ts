/** Templates that wrap a part of the user's statement in other SQL. */
import { quoteText } from "@lakehouse/sql";

/** SQL in which `…` stands for the original text. */
export type Template = `${string}…${string}`;

/** A rewrite of a faulty expression into SQL that gives the right value. */
export interface Detour {
  /** The kinds of site where the expression may be written, as `sitesIn` takes them. */
  at: string[];
  operand?: Template;
  call?: Template;
  name?: string;
  /** Wraps the call in SQL that repeats parts of it, as another aggregate of the same values does. */
  repeat?(parts: CallParts): Template;
  /** Wraps the operand where the rest of the detour can't stand, as in a PIVOT. It fails on any value that is at risk. */
  fallback?: Template;
  /** If the detour can't be placed, the statement is refused. */
  isRequired?: boolean;
  /** If it is left out, the optimiser that it would hide from is turned off. */
  isOptional?: boolean;
}

/** The text of an aggregate's call. */
export interface CallParts {
  operand: string;
  isDistinct: boolean;
  /** The FILTER and OVER after its brackets. */
  clauses: string;
  /** All of the call, as it was written. */
  whole: string;
}

/** The text before and after `…`. Only the first `…` counts, since a quoted name after it may hold another. */
export function halvesOf(template: Template): [string, string] {
  const at = template.indexOf("…");
  return [template.slice(0, at), template.slice(at + 1)];
}

export const around = (template: Template | undefined, sql: string): string => halvesOf(template ?? "…").join(sql);

/** Binds the original expression to `__v`, an unlikely name for a column, so that it is computed only once. */
export const withValue = (body: string): Template => `(list_transform([…], lambda __v: ${body})[1])`;

/** Raises `message` if `condition` is true of `__v`, and otherwise passes the value through. */
export const failIf = (condition: string, message: string): Template =>
  withValue(`if(${condition}, error(${quoteText(message)}), __v)`);

/** Raises `message` for a DECIMAL or a HUGEINT that has more digits than this. A value of any other type passes. */
export const failPastDigits = (digits: number, message: string): Template =>
  failIf(
    `typeof(__v) SIMILAR TO 'DECIMAL.*|HUGEINT' AND length(ltrim(translate(__v::VARCHAR, '-.', ''), '0')) > ${digits}`,
    message,
  );
