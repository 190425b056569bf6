/** Each way in which someone can read a table, and what is hidden from them on it. */
import type { ReadPath } from "@lakehouse/proto/v1";
import { DataTable } from "../ui/index.ts";

function wayOf({ kind, through }: ReadPath): string {
  if (kind === "owner" || kind === "grant")
    return `${kind === "owner" ? "As its owner" : "By a grant"}${through && `, through ${through}`}`;
  return through ? `Through the ${kind} ${through}` : `Through a ${kind} that you may not see`;
}

function limitsOf({ held, filtered, maskedColumns }: ReadPath): string {
  if (held) return "Nothing, while it is held";
  const limits = [filtered && "Filtered rows", maskedColumns.length > 0 && `Masked: ${maskedColumns.join(", ")}`];
  return limits.filter(Boolean).join(" · ") || "No rule hides anything";
}

export function Readers({ paths }: { paths: ReadPath[] }) {
  return (
    <DataTable
      label="Readers"
      rows={paths}
      columns={{ who: ({ reader }) => reader || "Whoever can read the storage", how: wayOf, gets: limitsOf }}
    />
  );
}
