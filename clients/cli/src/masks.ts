/** Masks as they are typed and printed: `blank`, `digest`, or else an expression. */

import { InvalidArgumentError } from "@commander-js/extra-typings";
import { type Mask, MaskKind, type Policy } from "@lakehouse/proto/v1";

export type TypedMask = Pick<Mask, "kind" | "expression">;
export type ColumnMask = TypedMask & Pick<Mask, "column">;

export function mask(text: string): TypedMask {
  const word = text.trim().toLowerCase();
  if (word === "blank") return { kind: MaskKind.BLANK, expression: "" };
  if (word === "digest") return { kind: MaskKind.DIGEST, expression: "" };
  if (word) return { kind: MaskKind.EXPRESSION, expression: text };
  throw new InvalidArgumentError("Expected blank, digest or an expression.");
}

/** `COLUMN=MASK`, for an option that may be repeated. A column with `=` in its name goes in double quotes. */
export function collectColumnMask(text: string, earlier: ColumnMask[] = []): ColumnMask[] {
  const [, quoted, plain = "", rest] = /^(?:"((?:[^"]|"")+)"|([^"=]+))=(.*)$/s.exec(text) ?? [];
  if (rest === undefined) throw new InvalidArgumentError("Expected COLUMN=blank, COLUMN=digest or COLUMN=EXPRESSION.");
  return [...earlier, { column: quoted?.replaceAll('""', '"') ?? plain.trim(), ...mask(rest) }];
}

export function maskText(given: TypedMask | undefined): string {
  if (given?.kind === MaskKind.BLANK) return "blank";
  return given?.kind === MaskKind.DIGEST ? "digest" : (given?.expression ?? "");
}

/** A policy's parts in words, for saying which of them a change took away. */
export function partsOf(policies: Partial<Pick<Policy, "filter" | "masks" | "exemptGroups">>[]): string[] {
  return policies.flatMap(({ filter, masks = [], exemptGroups = [] }) => [
    ...(filter ? [`the filter ${filter}`] : []),
    ...masks.map((each) => `the mask ${each.column && `${each.column}=`}${maskText(each)}`),
    ...exemptGroups.map((group) => `the exemption of ${group}`),
  ]);
}

/** The given masks, and the dormant ones that they don't replace. Those still guard the past of their columns. */
export function keepingDormant(given: ColumnMask[] = [], present: Policy[]): ColumnMask[] {
  const isGiven = ({ column }: Mask): boolean => given.some((each) => each.column.toLowerCase() === column);
  return [...given, ...present.flatMap(({ masks }) => masks.filter((each) => each.dormant && !isGiven(each)))];
}
