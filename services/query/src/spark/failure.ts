/** Turns what Spark said into what the caller may be told. */
import { fromBinary } from "@bufbuild/protobuf";
import { type StatusObject, status } from "@grpc/grpc-js";
import { StatusSchema } from "@lakehouse/proto/google/rpc/status_pb";
import { ErrorInfoSchema } from "@lakehouse/proto/spark/connect/connect_pb";
import { LakehouseError, type Reason } from "@lakehouse/runtime/errors";

/** The SQLSTATEs that are about the statement or its values. No other message is shown. */
const callersFaults: [RegExp, Reason][] = [
  [/^42601/, "SYNTAX_ERROR"],
  [/^(42|0A)/, "INVALID_STATEMENT"],
  [/^(21|22|23|P0)/, "INVALID_VALUE"],
  [/^54/, "STATEMENT_TOO_LARGE"],
];

const place = /\b(s3a?|file):\/|_tables\/|_system\//;

/** Only a call that `runsStatement` can fail by the caller's fault. */
export function sparkFailure({ code, details, metadata }: StatusObject, runsStatement: boolean): LakehouseError {
  const { errorClass = "", sqlState = "" } = errorInfo(metadata.get("grpc-status-details-bin")[0]);
  // What follows the state is the rewritten text, or a plan.
  const message = details.replace(/\s*(SQLSTATE: \w{5}|\n).*/s, "").toWellFormed();
  const cause = new Error(`Spark answered ${status[code]}: ${message.slice(0, 1000)}`);
  if (/^(PATH_NOT_FOUND|FAILED_READ_FILE.FILE_NOT_EXIST)/.test(errorClass)) {
    return new LakehouseError("MISSING_DATA_FILES", "Spark can't find a data file that the statement needs.", {
      hint: "If the statement runs without Spark, the cluster doesn't see the lake's storage.",
      cause,
    });
  }
  const reason = callersFaults.find(([states]) => states.test(sqlState))?.[1];
  if (runsStatement && reason) return new LakehouseError(reason, place.test(message) ? `[${errorClass}]` : message);
  if (sqlState === "53200") return new LakehouseError("MEMORY_LIMIT", "Spark ran out of memory.", { cause });
  if (code === status.UNAVAILABLE || errorClass.startsWith("INVALID_HANDLE.SESSION"))
    return new LakehouseError("UNAVAILABLE", "Spark can't be reached.", { cause });
  if (code === status.UNAUTHENTICATED)
    return new LakehouseError("FAILED_PRECONDITION", "Spark refused LAKEHOUSE_SPARK_TOKEN.", { cause });
  return new LakehouseError("INTERNAL", "Spark failed to run the statement.", {
    hint: "Give the request id to whoever runs this lake.",
    cause,
  });
}

function errorInfo(bytes: string | Buffer | undefined): Record<string, string | undefined> {
  const details = bytes instanceof Buffer ? fromBinary(StatusSchema, bytes).details : [];
  const info = details.find(({ typeUrl }) => typeUrl.endsWith("/google.rpc.ErrorInfo"));
  return info ? fromBinary(ErrorInfoSchema, info.value).metadata : {};
}
