import { LakehouseError, type Reason, reasons } from "@lakehouse/runtime/errors";
import { code, page, table } from "./markdown.ts";

const form = `Over REST, a failure is a 4xx or 5xx with this body. Over gRPC, the same \`lakehouse.v1.Error\` is a detail of the
\`google.rpc.Status\`.

\`\`\`json
{"error": {"code": "NOT_FOUND", "reason": "TABLE_NOT_FOUND", "message": "…", "hint": "…", "requestId": "…"}}
\`\`\`

Branch on \`reason\`, which never changes; messages may. A statement's failure adds \`statementId\` and, where the fault has
a place in the SQL, \`position\`. A 429 carries \`Retry-After\`. A wrong HTTP method is \`INVALID_REQUEST\` with status 405.`;

export function errorsPage(): string {
  const rows = Object.entries(reasons).map(([reason, entry]) => {
    const { httpStatus } = new LakehouseError(reason as Reason, "");
    return [code(reason), entry.code, String(httpStatus), entry.sqlState, entry.meaning];
  });
  return page("Errors", "packages/runtime/src/errors.ts", [
    form,
    table(["Reason", "gRPC code", "HTTP", "SQLSTATE", "Meaning"], rows),
  ]);
}
