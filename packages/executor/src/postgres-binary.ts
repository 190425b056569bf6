/** Decides when the engine itself writes a result in the binary format of Postgres's COPY. Pure. */
import { isDecimalWrittenRight } from "@lakehouse/engine/faults";
import type { FileDelivery } from "@lakehouse/proto/internal";
import type { Column } from "@lakehouse/sql";
import { describeType } from "@lakehouse/sql/postgres";

/** The types that it writes as the Postgres type that carries them. The gateway converts any other from text. */
const written =
  /^(BOOLEAN|SMALLINT|INTEGER|BIGINT|FLOAT|DOUBLE|VARCHAR|BLOB|UUID|DATE|TIME|TIMESTAMP( WITH TIME ZONE)?|INTERVAL)$/;

export function writesPostgresBinary(columns: Column[], { copyFormat, postgresTypes }: FileDelivery): boolean {
  const fits = ({ type }: Column, index: number): boolean =>
    (written.test(type) || isDecimalWrittenRight(type)) && isCarriedAs(type, postgresTypes[index]);
  return copyFormat === "binary" && columns.every(fits);
}

function isCarriedAs(type: string, expected: string | undefined): boolean {
  return !expected || describeType(type).type.name === expected.replace(/^(varchar|bpchar|name)$/, "text");
}
