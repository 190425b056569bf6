/** Translates a Postgres client's statements, and runs them in its session. */
import { hash, randomUUID } from "node:crypto";
import { fromJson, type MessageInitShape } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { type CopyInSchema, type DeliverySchema, RowEncoding } from "@lakehouse/proto/internal";
import { type Call, reportFailure } from "@lakehouse/rpc";
import type { Log } from "@lakehouse/runtime";
import { skeletonOf } from "@lakehouse/sql";
import { type Connection, describeType, fromPostgres, type PostgresType, typeNamed } from "@lakehouse/sql/postgres";
import type { StatementResult } from "@lakehouse/statements";
import { LRUCache } from "lru-cache";
import type { LakeCommand } from "../sessions/commands.ts";
import type { Session } from "../sessions/session.ts";
import { dialect, previewAs, searchPathOf } from "../sessions/variables.ts";
import type { WireColumn } from "./backend.ts";
import type { Login } from "./login.ts";
import { type Given, type Placeholders, withParameters } from "./parameters.ts";
import { type Chunks, csvRows, textRows } from "./rows.ts";
import { postgresStateOf } from "./sql-states.ts";
import { WireError } from "./wire-error.ts";

export interface Asked {
  login: Login;
  session: Session;
  command: LakeCommand;
  /** Nothing follows it in its batch. */
  last: boolean;
  sql: string;
  placeholders: Placeholders;
  values: Given[];
  signal: AbortSignal;
  /** The format of the COPY that it reads for. */
  copyFormat?: string;
  copy?: MessageInitShape<typeof CopyInSchema>;
}

export interface Answered {
  columns: WireColumn[];
  rowCount: number;
  warnings: string[];
  chunks: Chunks;
  /** As the statement implies them, if its dialect does. */
  parameterTypes?: PostgresType[];
  /** The chunks are in COPY's binary format. */
  isBinary?: boolean;
}

export type SqlRunner = Record<"describe" | "read" | "write" | "download", (asked: Asked) => Promise<Answered>>;

type Form = NonNullable<MessageInitShape<typeof DeliverySchema>["form"]>;

const fewRows = 10_000;
const inMemory: Form = { case: "rows", value: { encoding: RowEncoding.POSTGRES_TEXT, maxRows: fewRows } };
const returned: Form = { case: "rows", value: { encoding: RowEncoding.POSTGRES_TEXT, maxRows: 1_000_000 } };
const spooled: Form = { case: "file", value: { postgresText: true } };

export function callOf({ token, peer }: Login, signal: AbortSignal): Call {
  return { token, peer, signal, requestId: randomUUID() };
}

export function createSqlRunner(log: Log): SqlRunner {
  /** Reads that last had few rows. Those skip the spool file and can be cached, but run again if they have grown. */
  const small = new LRUCache<string, true>({ max: 10_000 });

  async function run({ login, session, command, last, sql, placeholders, values, signal, copy }: Asked, form: Form) {
    const { project, processId } = login;
    const { variables } = session.admit(command);
    const call = callOf(login, signal);
    const searchPath = searchPathOf(variables, login.defaultSchema);
    // No schema has this name, so an empty path finds nothing.
    const [defaultSchema = "pg_catalog", ...furtherSchemas] = searchPath;
    const connection = { processId, searchPath, settings: variables };
    const written =
      variables[dialect] === "postgres"
        ? inPostgres(sql, placeholders, values, connection)
        : inDuckDb(sql, placeholders, values, connection);
    const { text } = written;
    const value = {
      ...written,
      timeZone: variables.timezone,
      defaultSchema,
      furtherSchemas,
      writesFollowPath: true,
      copy,
      previewAs: variables[previewAs],
      delivery: { form },
    };
    const request = { project, work: { case: "sql", value } as const, timeoutMs: Number(variables.statement_timeout) };
    try {
      return await (form.case === "columns"
        ? session.describe(request, call)
        : session.run(command, request, call, last));
    } catch (thrown) {
      const error = reportFailure(thrown, log, "postgres", call.requestId);
      const position = text === sql && error.position ? [...sql.slice(0, error.position.offset)].length + 1 : undefined;
      const detail = error.code === "INTERNAL" ? `The request id is ${call.requestId}.` : undefined;
      const own = variables[dialect] === "postgres" && { sqlState: postgresStateOf(error) };
      throw Object.assign(WireError.of(error), { position, detail }, own);
    }
  }

  return {
    describe: async (asked) => answer(await run(asked, { case: "columns", value: {} }), []),
    async write(asked) {
      const result = await run(asked, returned);
      // The protocol can't mark a result as short.
      if (result.outcome.truncated) throw new WireError("40003", result.warnings.join(" "));
      return answer(result, result.outcome.returning ? await rowsInMemory(result) : []);
    },
    async download(asked) {
      const result = await run(asked, { case: "file", value: { postgresText: true, copyFormat: asked.copyFormat } });
      const { columns, rowCount, postgresBinary } = result.outcome;
      if (postgresBinary) return { ...answer(result, result.data as Chunks), isBinary: true };
      return answer(result, csvRows(result.data, columns.length, Number(rowCount)));
    },
    async read(asked) {
      const key = hash("sha256", `${asked.login.name} ${asked.login.project} ${skeletonOf(asked.sql).text}`);
      const quick = small.get(key) && (await run(asked, inMemory));
      if (quick && !quick.outcome.truncated) return answer(quick, await rowsInMemory(quick));
      // Drain the truncated result, so that its stream from query is released.
      if (quick) await Array.fromAsync(quick.data);
      const whole = await run(asked, spooled);
      const { columns, rowCount, sizeBytes } = whole.outcome;
      small.set(key, (rowCount <= fewRows && sizeBytes <= 2 ** 20) || undefined);
      return answer(whole, csvRows(whole.data, columns.length, Number(rowCount)));
    },
  };
}

function inPostgres(text: string, { types, open }: Placeholders, values: Given[], { processId, settings }: Connection) {
  const parameterTypes = types.map(({ name }, index) => (open.has(index) ? "" : name));
  return { text, dialect: "postgres", parameters: fromJson(ValueSchema, values), parameterTypes, processId, settings };
}

/** A driver's own queries of the catalog are still Postgres's. */
function inDuckDb(sql: string, placeholders: Placeholders, values: Given[], connection: Connection) {
  const { text, parameters } = withParameters(sql, placeholders, values);
  return { text: fromPostgres(text, connection), parameters: fromJson(ValueSchema, parameters) };
}

async function rowsInMemory({ data }: StatementResult): Promise<Chunks> {
  return textRows(JSON.parse(Buffer.concat(await Array.fromAsync(data)).toString()));
}

function answer({ outcome, warnings, postgresTypes }: StatementResult, chunks: Chunks): Answered {
  const columns = outcome.columns.map(({ name, type }, index) => {
    const { type: own = "", modifier = -1 } = postgresTypes?.columns[index] ?? {};
    return { name, ...(typeNamed(own) ? { type: typeNamed(own), modifier } : describeType(type)) };
  });
  const parameterTypes = postgresTypes?.parameters.map((name) => typeNamed(name) ?? typeNamed("text"));
  return { columns, rowCount: Number(outcome.rowCount), warnings, chunks, parameterTypes };
}
