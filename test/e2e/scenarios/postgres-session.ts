/** A scenario's statements through node-postgres, with the request's options as the connection's settings. */
import { createClient } from "@lakehouse/client";
import { describeType } from "@lakehouse/sql/postgres";
import type { Lake } from "../harness/lake.ts";
import { connectPostgres, loginOf } from "../harness/pgwire.ts";
import type { Session } from "./protocols.ts";

export async function wireSession(lake: Lake, token: string): Promise<Session> {
  const { principal } = await createClient({ url: lake.url, token }).identity.getCaller();
  const client = await connectPostgres({
    ...loginOf(lake, principal?.name ?? "", token),
    options: "-c lakehouse.dialect=duckdb",
  });
  const warnings: string[] = [];
  client.on("notice", ({ message }) => warnings.push(String(message)));
  return {
    async query(sql, { schema = "DEFAULT", previewAs = "", parameters = [] } = {}) {
      // A failed transaction takes no SET, and nothing that it does take needs one.
      await client
        .query(`SET search_path = ${schema}; SET lakehouse.preview_as = '${previewAs}'`)
        .catch((error) => error.code === "25P02" || Promise.reject(error));
      let count = 0;
      const text = parameters.length > 0 ? sql.replaceAll("?", () => `$${++count}`) : sql;
      const { fields, rows, rowCount } = await client
        .query({ text, values: parameters, rowMode: "array" })
        .catch(({ routine: reason, message, hint }) => Promise.reject({ reason, message, hint }));
      return {
        columns: fields.map(({ name, dataTypeID }) => ({ name, type: String(dataTypeID) })),
        rows,
        rowsAffected: fields.length === 0 ? (rowCount ?? 0) : 0,
        warnings: warnings.splice(0),
      };
    },
    spell: (type) => String(describeType(type).type.oid),
    close: () => client.end(),
  };
}
