/** The settings of a session. A value takes effect, or is refused. Pure. */

import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, tokenize } from "@lakehouse/sql";
import { zoneNamed } from "@lakehouse/sql/dialect";

/** By their names in lower case. */
export type Variables = Readonly<Record<string, string>>;

interface Variable {
  initial: string;
  /** The value as it is kept. Undefined if it can't take effect. */
  accept(value: string): string | undefined;
  hint?: string;
  /** The name under which the client is told of each change. */
  reportedAs?: string;
}

/** Only other spellings of its one value are accepted. */
const fixed = (initial: string, same?: RegExp, hint?: string): Variable => ({
  initial,
  accept: (value) => (value === initial || same?.test(value) ? initial : undefined),
  hint,
});
const free = (initial: string): Variable => ({ initial, accept: (value) => value.slice(0, 1000) });
const yes = /^(on|true|yes|1)$/i;
const no = /^(off|false|no|0)$/i;
const flag: Variable = {
  initial: "off",
  accept: (value) => (yes.test(value) ? "on" : no.test(value) ? "off" : undefined),
};
/** A switch for something that Lakehouse doesn't have, so both of its values hold. */
const moot = (initial: string): Variable => ({ ...flag, initial });
export const isolationLevels = ["read committed", "read uncommitted", "repeatable read", "serializable"];
const isolation: Variable = {
  initial: "read committed",
  accept: (value) => isolationLevels.find((level) => level === value.toLowerCase()),
};
const unitsMs: Record<string, number> = { "": 1, ms: 1, s: 1000, min: 60_000, h: 3_600_000, d: 86_400_000 };

export const dialect = "lakehouse.dialect";
export const previewAs = "lakehouse.preview_as";
const label = "lakehouse.label";
/** Each transaction takes these afresh from their defaults. */
export const transactionModes = ["transaction_isolation", "transaction_read_only"];

const variables = new Map<string, Variable>(
  Object.entries({
    application_name: { ...free(""), reportedAs: "application_name" },
    array_nulls: fixed("on", yes),
    backslash_quote: fixed("safe_encoding"),
    bytea_output: fixed("hex"),
    check_function_bodies: moot("on"),
    client_encoding: { ...fixed("UTF8", /^'?(utf-?8|unicode|sql_ascii)'?$/i), reportedAs: "client_encoding" },
    client_min_messages: free("notice"),
    datestyle: { ...fixed("ISO, YMD", /^iso(, *(ymd|mdy|dmy))?$/i), reportedAs: "DateStyle" },
    default_table_access_method: fixed("heap"),
    default_transaction_isolation: isolation,
    default_transaction_read_only: { ...flag, reportedAs: "default_transaction_read_only" },
    default_tablespace: fixed(""),
    default_with_oids: fixed("off", no),
    escape_string_warning: moot("on"),
    // Floats always have just the digits that make them exact.
    extra_float_digits: fixed("1", /^[23]$/),
    idle_in_transaction_session_timeout: fixed(
      "0",
      undefined,
      "LAKEHOUSE_TRANSACTION_IDLE_SECONDS is the lake's limit.",
    ),
    integer_datetimes: { ...fixed("on"), reportedAs: "integer_datetimes" },
    intervalstyle: { ...fixed("postgres"), reportedAs: "IntervalStyle" },
    jit: moot("off"),
    lock_timeout: fixed("0", undefined, "Set statement_timeout."),
    max_identifier_length: fixed("64"),
    role: fixed("none", /^none$/i, "A session acts as its token's principal. Connect with another token."),
    row_security: fixed("on", yes, "Policies always apply."),
    search_path: free('"$user"'),
    server_encoding: { ...fixed("UTF8"), reportedAs: "server_encoding" },
    server_version: { ...fixed("15.0"), reportedAs: "server_version" },
    server_version_num: fixed("150000"),
    ssl_renegotiation_limit: fixed("0"),
    standard_conforming_strings: { ...fixed("on", yes), reportedAs: "standard_conforming_strings" },
    statement_timeout: {
      initial: "0",
      accept(value: string) {
        const [, count, unit = ""] = /^(\d+) *(ms|s|min|h|d)?$/.exec(value) ?? [];
        const ms = Number(count) * (unitsMs[unit] ?? 1);
        return ms < 2 ** 31 ? String(ms) : undefined;
      },
    },
    timezone: { initial: "UTC", accept: zoneNamed, reportedAs: "TimeZone" },
    transaction_isolation: isolation,
    transaction_read_only: flag,
    [dialect]: { initial: "duckdb", accept: (value: string) => /^(duckdb|postgres)$/.exec(value.toLowerCase())?.[0] },
    synchronize_seqscans: moot("off"),
    // A commit is always durable, which is all that any of its values asks for.
    synchronous_commit: free("on"),
    xmloption: fixed("content"),
    [previewAs]: free(""),
    [label]: free(""),
  }),
);

export const initialVariables: Variables = Object.fromEntries([...variables].map(([name, it]) => [name, it.initial]));

export function variableNamed(given: string): string {
  const name = foldName(given);
  if (!variables.has(name)) throw new LakehouseError("NOT_FOUND", `Lakehouse has no setting "${given.slice(0, 100)}".`);
  return name;
}

/** As Postgres spells it, such as `TimeZone`. */
export const properName = (name: string): string => variables.get(name)?.reportedAs ?? name;

export function withVariable(old: Variables, given: string, wanted: string): Variables {
  const name = variableNamed(given);
  const { accept, hint } = variables.get(name) as Variable;
  const value = accept(wanted);
  if (value === undefined) {
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", `${given} can't be "${wanted.slice(0, 100)}".`, { hint });
  }
  return { ...old, [name]: value };
}

/** Those that the client must be told of, under their proper names. */
export function changesToReport(old: Variables, now: Variables): [string, string][] {
  if (old === now) return [];
  return [...variables].flatMap(([name, { reportedAs }]) =>
    reportedAs && old[name] !== now[name] ? [[reportedAs, now[name] ?? ""] as [string, string]] : [],
  );
}

export const labelOf = (settings: Variables): string | undefined => settings[label] || settings.application_name;

/** `$user` stands for the principal's default schema. */
export function searchPathOf({ search_path: path = "" }: Variables, defaultSchema: string): string[] {
  const names = tokenize(path).filter(({ kind, value }) => kind !== "symbol" && value !== "pg_catalog");
  return names.map(({ value }) => (value === "$user" ? defaultSchema : foldName(value)));
}
