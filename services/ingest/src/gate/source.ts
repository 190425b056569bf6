/** A file as the engine sees it, before any column has its final name and type. */
import type { SourceColumn } from "@lakehouse/inference";

export interface Source {
  /** For a FROM clause. It has the column `line`. */
  relation: string;
  columns: SourceColumn[];
  /** Counted without the engine's scan. */
  rowCount: number;
  delimiter?: string;
  notes: string[];
}
