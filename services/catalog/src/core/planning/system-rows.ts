/** Fetches the rows of the system views that a read names, for its plan to carry. No engine reaches the control database. */
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { escapeIdentifier, type Queryable } from "@lakehouse/database";
import type { SystemRowsSchema } from "@lakehouse/proto/internal";
import { allButOne, Gate } from "@lakehouse/runtime";
import { capped, formatBytes } from "@lakehouse/runtime/bytes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { inlineParameters, type Parameters, type TimeBounds } from "@lakehouse/sql";
import type { Decision } from "../decide/decide.ts";
import type { Bearer } from "../governance/state.ts";
import type { Expansion } from "../guard/expansion.ts";
import { onlyInReads, type SystemScan } from "../guard/system-views.ts";
import { isZoned } from "../guard/time-zone.ts";
import type { Catalog, SystemView } from "../service/index.ts";
import { systemViews } from "../service/system-view.ts";

interface Planned {
  caller: Bearer;
  expansion: Expansion;
  decision: Decision;
  parameters: Parameters;
  timeLimitMs: number;
}

/** A statement's text takes up to 64 KB, so this bounds what is in memory before it is compressed. */
const batchRows = 500;
/** Each fetch holds a connection and its rows, so this bounds what all of them take of a replica. */
const gate = new Gate(3, 100, allButOne(3, 100));

export async function fetchSystemRows(
  catalog: Catalog,
  { caller, expansion, decision, parameters, timeLimitMs }: Planned,
): Promise<MessageInitShape<typeof SystemRowsSchema>[]> {
  const { systemScans: scans } = expansion;
  if (!scans[0]) return [];
  if (!("read" in decision) || decision.read?.case !== "read") throw onlyInReads(scans[0].view);
  const { sql, delivery } = decision.read.value;
  // As the API does, it shows what is committed, also to a transaction.
  const context = expansion.context.session?.committed ?? expansion.context;
  const asking = { governance: context.governance, context, caller };
  const deadline = AbortSignal.timeout(timeLimitMs);
  const limit = catalog.settings.LAKEHOUSE_SYSTEM_VIEW_LIMIT;
  let room = limit;

  async function fetch(scan: SystemScan): Promise<Uint8Array> {
    const view = systemViews(catalog).find(({ name }) => name === scan.view) as SystemView;
    const pack = (lines: Lines): Promise<Uint8Array> =>
      pipeline(lines, createGzip({ level: 1 }), (gzip) => buffer(capped(gzip, room, () => tooLarge(view, limit))), {
        signal: deadline,
      });
    if (delivery?.form?.case === "columns") return pack([]);
    const text = inlineParameters(sql?.text ?? "", parameters);
    // The bounds are worked out in UTC.
    const column = isZoned(expansion) ? undefined : view.timeColumn;
    const period = column ? await context.parser.timeBounds(text, scan.cte, column) : {};
    const rows = await view.rows(asking, catalog, period);
    const names = scan.columns.map(({ name }) => name);
    if (typeof rows !== "string") return pack([rows.map((row) => `${JSON.stringify(row, names)}\n`).join("")]);
    const query = narrowed(rows, names, view, period);
    return catalog.database.transaction((transaction) => pack(linesOf(transaction, query, timeLimitMs)));
  }

  const fetchAll = () =>
    Array.fromAsync(scans, async (scan) => {
      const gzip = await fetch(scan);
      room -= gzip.length;
      return { columns: scan.columns, gzip };
    });
  return gate.pass(deadline, fetchAll, caller.id).catch((error) => {
    if (!deadline.aborted) throw error;
    const message = `Fetching the system views' rows ran past the time limit of ${timeLimitMs / 1000} s.`;
    throw new LakehouseError("TIME_LIMIT", message, { hint: "Narrow each view to a period." });
  });
}

type Lines = AsyncIterable<string> | string[];

/** Postgres works out only the columns that are selected, and makes the JSON. */
function narrowed(query: string, names: string[], { timeColumn }: SystemView, { since, until }: TimeBounds): string {
  const bound = (operator: string, ms: number | undefined): string =>
    ms === undefined ? "true" : `${timeColumn} ${operator} '${new Date(ms).toISOString()}'`;
  return `SELECT row_to_json(wanted)::text AS line FROM (
    SELECT ${names.map(escapeIdentifier)} FROM (${query}) AS visible WHERE ${bound(">=", since)} AND ${bound("<", until)}
  ) AS wanted`;
}

async function* linesOf(transaction: Queryable, query: string, timeLimitMs: number): AsyncIterable<string> {
  await transaction.query(`SET LOCAL statement_timeout = ${timeLimitMs}; SET LOCAL cursor_tuple_fraction = 1;
    SET LOCAL jit = off; SET LOCAL timezone = 'UTC'; DECLARE lines NO SCROLL CURSOR FOR ${query}`);
  for (let count = batchRows; count === batchRows; ) {
    const rows = await transaction.query<{ line: string }>(`FETCH ${batchRows} FROM lines`);
    count = rows.length;
    yield rows.map(({ line }) => `${line}\n`).join("");
  }
}

function tooLarge({ name, timeColumn }: SystemView, limit: number): LakehouseError {
  const size = `${formatBytes(limit)} (LAKEHOUSE_SYSTEM_VIEW_LIMIT)`;
  const narrow = timeColumn
    ? `, and compare ${timeColumn} with a time in the WHERE of the query that names ${name}`
    : "";
  return new LakehouseError(
    "STATEMENT_TOO_LARGE",
    `Compressed, the rows that it needs of system views take over ${size}.`,
    {
      hint: `Name only the columns that you need${narrow}.`,
    },
  );
}
