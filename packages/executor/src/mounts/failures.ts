/** Recognises failures caused by a remote's files, and rewords them: DuckDB's messages hold paths and lines of data. */
import { isDiskFull, isEngineError } from "@lakehouse/engine";
import { remoteFailed } from "@lakehouse/remotes";
import type { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteText } from "@lakehouse/sql";

/** Faults that are found outside the engine too, or by a scan's own SQL. */
export const faults = {
  missing: "A file is missing from the remote's storage.",
  archived: "A file is archived in the remote's storage. It must be restored there first.",
  encoding: "A file is not UTF-8 text. Save it as UTF-8, or import it as a file, and name its encoding.",
  notObject: "A JSON file holds a record that is not an object.",
  repeatedKey: "A JSON record has the same key twice.",
  wideDecimal: "A Parquet column has decimals of more than 38 digits, which can't be read. Leave the column out.",
  nanoseconds:
    "A Parquet column has times with nanoseconds that a mount would cut off. Leave the column out, or import the file.",
  commonType: "A Parquet column has different types in different files, and their common type would change a value.",
};

/** SQL that fails a statement with this fault. */
export function failWith(fault: keyof typeof faults): string {
  return `error(${quoteText(faults[fault])})`;
}

const ofTheLake = /\/_(tables|system)\/|DuckLake|Postgres/;

/** Undefined if the error isn't a remote's. With no `areas`, the engine was doing nothing but read the remote. */
export function explainRemoteFailure(error: unknown, areas?: string[]): LakehouseError | undefined {
  if (!isEngineError(error) || ["Lost", "Out of Memory"].includes(error.type) || isDiskFull(error)) return undefined;
  const { type, message } = error;
  if (Object.values(faults).includes(message)) return remoteFailed(message);
  const mentioned = !areas || areas.some((area) => message.includes(area.replace(/^\w+:\/\//, "")));
  const reading =
    /^(IO|HTTP|Permission|Invalid Configuration)$/.test(type) || /CSV (Error|Parser)|^BYTE_STREAM_SPLIT/.test(message);
  if (!mentioned && !(reading && !ofTheLake.test(message))) return undefined;
  const problems: [RegExp, string][] = [
    // These come first, because the rest of such a message quotes the file.
    [/Invalid unicode|invalid UTF-8/i, faults.encoding],
    [
      /Expected Number of Columns/,
      "A CSV file has a row with more or fewer values than its header, or a line of only spaces.",
    ],
    [/unterminated quote/, "A CSV file has a stray or unclosed quote."],
    [/CSV Parser state machine/, "A CSV file mixes kinds of line ends, or has a stray quote."],
    [/Maximum line size|maximum_object_size/, "A file has a row or a record that is too long."],
    [/Malformed JSON/, "A JSON file is malformed: it may be cut short, or hold a comment or a stray comma."],
    [
      /BYTE_STREAM_SPLIT encoding/,
      "A Parquet file has the encoding BYTE_STREAM_SPLIT, which can be read only for FLOAT and DOUBLE.",
    ],
    [
      /Unsupported compression codec/,
      "A Parquet file is compressed with a legacy codec, LZ4 or LZO, which can't be read.",
    ],
    [/InvalidObjectState/, faults.archived],
    [/HTTP 40[13]|Forbidden/, "The remote's storage refused its credentials."],
    [/HTTP 404|404 \(?Not Found/, faults.missing],
    [/ETag/, "A file of the remote was overwritten while it was read."],
    [/Could not (establish|resolve)|timed? ?out|HTTP (5\d\d|429)/i, "The remote's storage can't be reached."],
    [/Hive partition|hive_type/i, "The files of a dataset don't all have the same partitions."],
  ];
  const [, problem = "A file of the remote is malformed, or uses a feature that can't be read."] =
    problems.find(([pattern]) => pattern.test(message)) ?? [];
  return remoteFailed(problem, { cause: new Error(type) });
}
