/** An erasure starts only once its caller has chosen what becomes of each place where the rows may live on. Pure. */
import type { CreateErasureRequest, PreviewErasureResponse } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";

type Known = Pick<PreviewErasureResponse, "copies" | "hiddenCopyCount" | "hasOriginals" | "hasLiterals">;

export function requireChoices(asked: CreateErasureRequest, known: Known): void {
  if ((asked.removeOriginals && asked.keepOriginals) || (asked.removeLiterals && asked.keepLiterals))
    throw new LakehouseError("INVALID_REQUEST", "Originals and literals are either removed or kept, not both.");
  const { copies, hiddenCopyCount } = known;
  const tables = [...copies, ...(hiddenCopyCount > 0 ? [`${hiddenCopyCount} that you may not see`] : [])];
  const open = [
    {
      isOpen: tables.length > 0 && !asked.keepDerived,
      place: `derived tables (${tables.join(", ")})`,
      choice: `${asked.eraseDerived ? "a condition for each of those tables" : "--derived (eraseDerived)"} or --keep-derived (keepDerived)`,
    },
    {
      isOpen: known.hasOriginals && !asked.removeOriginals && !asked.keepOriginals,
      place: "originals in landing/ or archive/",
      choice: "--originals (removeOriginals) or --keep-originals (keepOriginals)",
    },
    {
      isOpen: known.hasLiterals && !asked.removeLiterals && !asked.keepLiterals,
      place: "the literals of earlier statements",
      choice: "--literals (removeLiterals) or --keep-literals (keepLiterals)",
    },
  ].filter(({ isOpen }) => isOpen);
  if (open.length === 0) return;
  const message = `Nothing was erased, because the rows may live on in ${open.map(({ place }) => place).join(", and in ")}.`;
  throw new LakehouseError("FAILED_PRECONDITION", message, {
    hint: `Give ${open.map(({ choice }) => choice).join(", and ")}.`,
  });
}
