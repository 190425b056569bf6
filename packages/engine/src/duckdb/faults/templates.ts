/** How other SQL is put around what was written. */

/** SQL in which `…` stands for what was written. */
export type Template = `${string}…${string}`;

/** How to say a faulty expression instead. */
export interface Detour {
  /** Where it may be written: in casts, before IS, or in the calls of the functions that are named. */
  at: string[];
  operand?: Template;
  call?: Template;
  name?: string;
}

/** Names what was written `__v`, which no column is likely to hide, so that it is computed only once. */
export const withValue = (body: string): Template => `(list_transform([…], lambda __v: ${body})[1])`;
