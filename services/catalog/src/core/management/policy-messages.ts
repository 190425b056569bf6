/** Masks and exemptions, between the API's messages and what is stored. Pure. */
import { MaskKind, type Mask as MaskMessage } from "@lakehouse/proto/v1";
import { enumValue, enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { findGroup } from "../governance/actors.ts";
import type { ColumnMask, Governance, Mask } from "../governance/state.ts";
import type { Fields } from "../service/commands.ts";

export function readMask({ kind: given, expression }: MaskMessage): Mask {
  const kind = !given && expression ? "expression" : enumWord(MaskKind, given);
  if (!kind || (kind === "expression") !== (expression !== "")) {
    throw new LakehouseError("INVALID_REQUEST", "A mask is blank, digest, or an expression with its text.");
  }
  return { kind, expression: expression || undefined };
}

export function maskMessage(mask: Mask & Partial<ColumnMask>): Partial<Fields<MaskMessage>> {
  const { kind, column, expression, dormant } = mask;
  return { kind: enumValue(MaskKind, kind), column, expression, dormant };
}

export function readExemptions(governance: Governance, groups: string[]): string[] {
  return [...new Set(groups.map((name) => findGroup(governance, name.replace(/^group:/, "")).id))];
}

/** A group that was deleted exempts nobody. */
export function exemptionNames({ groups }: Governance, ids: string[]): string[] {
  return ids.flatMap((id) => groups.get(id)?.name ?? []);
}

export function requireEffect(filter: string, masks: unknown[]): void {
  if (!filter && masks.length === 0) throw new LakehouseError("INVALID_REQUEST", "A policy needs a filter or a mask.");
}
