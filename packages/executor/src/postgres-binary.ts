/** Decides when the engine itself writes a result in the binary format of Postgres's COPY. Pure. */
import type { FileDelivery } from "@lakehouse/proto/internal";
import type { Column } from "@lakehouse/sql";
import { describeType } from "@lakehouse/sql/postgres";

/** The types that it writes as the Postgres type that carries them. The gateway converts any other from text. */
const written =
  /^(BOOLEAN|SMALLINT|INTEGER|BIGINT|FLOAT|DOUBLE|VARCHAR|BLOB|UUID|DATE|TIME|TIMESTAMP( WITH TIME ZONE)?|INTERVAL)$/;

export function writesPostgresBinary(columns: Column[], { copyFormat, postgresTypes }: FileDelivery): boolean {
  const fits = ({ type }: Column, index: number): boolean =>
    (written.test(type) || isSafeDecimal(type)) && isCarriedAs(type, postgresTypes[index]);
  return copyFormat === "binary" && columns.every(fits);
}

function isCarriedAs(type: string, expected: string | undefined): boolean {
  return !expected || describeType(type).type.name === expected.replace(/^(varchar|bpchar|name)$/, "text");
}

/** It pads a fraction to a multiple of four digits in the decimal's own integer, and misses it if that overflows. */
function isSafeDecimal(type: string): boolean {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(type) ?? [];
  const digits = [4, 9, 18, 38].find((most) => Number(precision) <= most) ?? 0;
  return 4 * Math.ceil(Number(scale) / 4) <= digits;
}
