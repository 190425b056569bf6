import { CopyChoice, MaskKind, TableKind } from "@lakehouse/proto/v1";
import { Cable, Eye, Layers, Table2 } from "lucide-react";

const table = { label: "Table", Icon: Table2, stored: true };

const others: Record<number, typeof table> = {
  [TableKind.VIEW]: { label: "View", Icon: Eye, stored: false },
  [TableKind.MATERIALIZED_VIEW]: { label: "Materialized view", Icon: Layers, stored: true },
  [TableKind.MOUNTED]: { label: "Mounted", Icon: Cable, stored: false },
};

/** A stored kind has files, and so a size, a history and a layout. */
export const traitsOf = (kind: TableKind) => others[kind] ?? table;

export const maskKinds = [
  [MaskKind.BLANK, "Blank: NULL"],
  [MaskKind.DIGEST, "Digest: hidden, but joinable"],
  [MaskKind.EXPRESSION, "An expression"],
] as const;

export const copyChoices = [
  [CopyChoice.GOVERNED, "Filtered and masked, as for a reader in no group"],
  [CopyChoice.WHOLE, "Every row and column, whatever the policies"],
] as const;
