/** Masks as they are typed and printed: `blank`, `digest`, or else an expression. */

import { InvalidArgumentError } from "@commander-js/extra-typings";
import { type Mask, MaskKind } from "@lakehouse/proto/v1";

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
