/** Masks and exemptions, between the API's messages and what is stored. Pure. */

import { MaskKind, type Mask as MaskMessage } from "@lakehouse/proto/v1";
import { enumValue, enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import { findGroup } from "../governance/actors.ts";
import type { ColumnMask, Governance, Mask, Policy } from "../governance/state.ts";
import type { Occupied } from "../guard/resolve.ts";
import { columnsOf } from "../guard/view-definition.ts";
import type { Fields } from "../service/commands.ts";

export function readMask({ kind: given, expression }: MaskMessage): Mask {
  const kind = !given && expression ? "expression" : enumWord(MaskKind, given);
  if (!kind || (kind === "expression") !== (expression !== "")) {
    throw new LakehouseError("INVALID_REQUEST", "A mask is blank, digest, or an expression with its text.");
  }
  return { kind, expression: expression || undefined };
}

/**
 * Reads the masks that replace those of `before`. A dormant mask still guards its column's past, and a later column of
 * that name. So a request may repeat it, and drops it only by naming a version, which shows that its author saw it.
 */
export function readColumnMasks(
  { masks, ifVersion }: { masks: MaskMessage[]; ifVersion: string },
  before: Policy[],
  { relation }: Occupied,
): ColumnMask[] {
  const isGone = (column: string): boolean => !columnsOf(relation).some(({ name }) => foldName(name) === column);
  const waiting = before.flatMap((policy) => policy.masks).filter(({ column, dormant }) => dormant && isGone(column));
  const given = masks.map((mask) => {
    const column = foldName(mask.column);
    const dormant = mask.dormant || waiting.some((each) => each.column === column);
    return { ...readMask(mask), column, dormant: dormant || undefined };
  });
  const unseen = waiting.filter(({ column }) => !ifVersion && !given.some((each) => each.column === column));
  return [...given, ...unseen];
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

export function policyMessage(governance: Governance, { filter, masks, exemptGroupIds }: Policy) {
  return { filter, masks: masks.map(maskMessage), exemptGroups: exemptionNames(governance, exemptGroupIds) };
}

export function requireEffect(filter: string, masks: unknown[]): void {
  if (!filter && masks.length === 0) throw new LakehouseError("INVALID_REQUEST", "A policy needs a filter or a mask.");
}
