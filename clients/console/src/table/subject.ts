import type { Table } from "@lakehouse/proto/v1";
import type { Place } from "../catalog/names.ts";

/** The table that a page is about, which each of its tabs is given. */
export interface Subject {
  table: Table;
  place: Place;
  /** With its schema, and quoted where need be. */
  sqlName: string;
}
