/** How other SQL is put around what was written. */
import { quoteText } from "@lakehouse/sql";

/** SQL in which `…` stands for what was written. */
export type Template = `${string}…${string}`;

/** How to say a faulty expression instead. */
export interface Detour {
  /** Where it may be written: in casts, before IS, or in the calls of the functions that are named. */
  at: string[];
  operand?: Template;
  call?: Template;
  name?: string;
  /** SQL that fails where the call would go wrong. It is made from the call's operand, and what follows that. */
  check?(operand: string, rest: string, isDistinct: boolean): string;
}

/** What comes before and after. Only the first `…` counts, since a quoted name after it may have one. */
export function halvesOf(template: Template): [string, string] {
  const at = template.indexOf("…");
  return [template.slice(0, at), template.slice(at + 1)];
}

export const around = (template: Template | undefined, sql: string): string => halvesOf(template ?? "…").join(sql);

/** Names what was written `__v`, which no column is likely to hide, so that it is computed only once. */
export const withValue = (body: string): Template => `(list_transform([…], lambda __v: ${body})[1])`;

/** The value as it is, unless this condition holds of `__v`. */
export const failIf = (condition: string, message: string): Template =>
  withValue(`if(${condition}, error(${quoteText(message)}), __v)`);
