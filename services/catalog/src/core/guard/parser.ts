/** Parses, binds and evaluates in engines that hold no credential and no data. */
import {
  createEnginePool,
  type Engine,
  type EnginePool,
  explainFailure,
  isEngineError,
  type Purpose,
  startEngine,
  type Trace,
  type TraceRequest,
} from "@lakehouse/engine";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, type ColumnUse, type Filter, type Outline, skeletonOf, type TimeBounds } from "@lakehouse/sql";
import { LRUCache } from "lru-cache";

/** An error's position has only its offset, in the text that was passed. */
export interface Parser {
  outline(sql: string): Promise<Outline>;
  /** None for a query that doesn't parse. */
  filters(sql: string): Promise<Filter[]>;
  columnUses(sql: string): Promise<ColumnUse[]>;
  /** The period to which a guarded query narrows a table. */
  timeBounds(sql: string, table: string, column: string): Promise<TimeBounds>;
  describe(sql: string): Promise<Column[]>;
  /** Whether a query that binds could fail because of a row's value. */
  canFail(sql: string): Promise<boolean>;
  /** Like `canFail`, but ignores final arithmetic on rows that passed every filter. True if the query doesn't bind. */
  canFailEarly(sql: string): Promise<boolean>;
  /** Whether the engine's time zone could change what a query gives. */
  dependsOnZone(sql: string): Promise<boolean>;
  /** Undefined if the query doesn't bind, or its lineage can't be followed. */
  trace(request: TraceRequest): Promise<Trace | undefined>;
  /** The value of an expression that the guard has passed, as text. */
  evaluate(expression: string): Promise<string | null>;
  /** The same parser, within one principal's share of its engines and its queue. */
  of(party: string): Parser;
  stop(): Promise<void>;
}

interface Shared {
  pool: EnginePool;
  purpose: Purpose;
  cache: LRUCache<string, { value: unknown }>;
}

// No limit on a statement's size makes parsing safe: a thousand bytes of nested CASE can take gigabytes.
const deadlineMs = 10_000;
const limits = { LAKEHOUSE_MEMORY_LIMIT: 512 * 2 ** 20, LAKEHOUSE_SPILL_LIMIT: 2 ** 20, LAKEHOUSE_THREADS: 1 };

export function startParser({ LAKEHOUSE_SCRATCH_DIR }: { LAKEHOUSE_SCRATCH_DIR: string }): Parser {
  const pool = createEnginePool({ name: "parsers", size: 3, queueLength: 1000 });
  const purpose = { key: "parse", start: () => startEngine({ settings: { ...limits, LAKEHOUSE_SCRATCH_DIR } }) };
  const cache = new LRUCache<string, { value: unknown }>({
    maxSize: 32 * 2 ** 20,
    sizeCalculation: (_, key) => 2 * key.length + 500,
  });
  pool.use(purpose, undefined, async () => {}).catch(() => {});
  return parserOf({ pool, purpose, cache });
}

function parserOf(shared: Shared, party?: string): Parser {
  const { pool, purpose, cache } = shared;

  function ask<T>(work: (engine: Engine, signal: AbortSignal) => Promise<T>): Promise<T> {
    return pool
      .use(purpose, undefined, (engine) => work(engine, AbortSignal.timeout(deadlineMs)), party)
      .catch((error) => {
        if (isEngineError(error, "Out of Memory") || error.name === "TimeoutError") {
          const message = "The statement is too complex to parse within 10 s and 1 GB.";
          throw new LakehouseError("STATEMENT_TOO_LARGE", message, {
            hint: "Split it up, or nest its expressions less.",
          });
        }
        if (!isEngineError(error)) throw error;
        const position = error.offset === undefined ? undefined : { offset: error.offset, line: 0, column: 0 };
        throw explainFailure(error, limits).with({ position });
      });
  }

  /** For answers that depend on the text alone. */
  async function remember<T>(key: string, work: (engine: Engine, signal: AbortSignal) => Promise<T>): Promise<T> {
    const entry = cache.get(key) ?? { value: await ask(work) };
    cache.set(key, entry);
    return entry.value as T;
  }

  const outline = (sql: string): Promise<Outline> =>
    remember(`outline ${sql}`, (engine, signal) => engine.ask("outline", { sql }, signal));

  const fails = (when: "canFail" | "canFailEarly", sql: string): Promise<boolean> =>
    remember(`${when} ${sql}`, (engine, signal) =>
      engine.ask("touched", { sql }, signal).then(
        (touched) => touched[when],
        (error) => isEngineError(error, "Guard") || Promise.reject(error),
      ),
    );

  return {
    // A syntax error must quote the real text.
    outline: (sql) =>
      outline(skeletonOf(sql).text).catch((error) =>
        error.reason === "SYNTAX_ERROR" ? outline(sql) : Promise.reject(error),
      ),
    filters: (sql) => remember(`filters ${sql}`, (engine, signal) => engine.ask("filters", { sql }, signal)),
    columnUses: (sql) => ask((engine, signal) => engine.ask("columnUses", { sql }, signal)),
    timeBounds: (sql, table, column) =>
      ask((engine, signal) => engine.ask("timeBounds", { sql, table, column }, signal)),
    describe: (sql) => remember(`describe ${sql}`, (engine, signal) => engine.describe(sql, {}, signal)),
    canFail: (sql) => fails("canFail", sql),
    canFailEarly: (sql) => fails("canFailEarly", sql),
    dependsOnZone: (sql) => remember(`zone ${sql}`, (engine, signal) => engine.ask("dependsOnZone", { sql }, signal)),
    trace: async (request) => (await ask((engine, signal) => engine.ask("trace", request, signal))) ?? undefined,
    async evaluate(expression) {
      // The first character keeps a byte-order mark from being dropped on the way.
      const [[value] = []] = await ask((engine, signal) =>
        engine.query(`SELECT ':' || CAST((${expression}) AS VARCHAR)`, {}, signal),
      );
      return typeof value === "string" ? value.slice(1) : null;
    },
    of: (other) => parserOf(shared, other),
    stop: () => pool.stop(),
  };
}
