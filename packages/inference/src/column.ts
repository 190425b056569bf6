/** A column of a file as the engine sees it, before it has a type. */
import type { Kind } from "@lakehouse/delimited";

export interface Cell {
  line: number;
  value: string;
}

export interface SourceColumn {
  header: string;
  /** SQL for the value as text. */
  text: string;
  /** The same without the spaces around it, and NULL if nothing is left. */
  trimmed: string;
  /** Set if native numbers are mixed with texts such as `1.500`: `trimmed`, with decimal commas in those numbers. */
  withCommas?: string;
  kinds: Kind[];
  /** Some of the first trimmed values. They only rule readings out: every value is checked. */
  samples: Cell[];
  /** The value in a type that the file itself gives it. */
  typed?: { sql: string; type: string };
}
