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
  /** SQL that fails where the call would go wrong. It is made from the call's operand, and what follows that. */
  check?(operand: string, rest: string, isDistinct: boolean): string;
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
