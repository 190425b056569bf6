/** Decides a statement in Postgres's dialect: it is translated, and its translation is decided like any other. */
import { toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { RowEncoding, type SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Json, parseStatement, readSource, type Statement } from "@lakehouse/sql";
import {
  fromPostgresDialect,
  modifierOf,
  noConnection,
  type Parameter,
  type Translation,
  typeCalled,
  zoneNamed,
} from "@lakehouse/sql/dialect";
import { keptSnapshot } from "../guard/point-in-time.ts";
import { keptMeaning, lookUpsFor } from "../guard/postgres-dialect.ts";
import { type Classified, classify, type Decision, decideSql, scopeOf } from "./decide.ts";
import { type Asker, nothingToDo } from "./decision.ts";

/** Its kind and its target can be told before it is translated. */
export function classifyPostgres({ text, parameters }: SqlWork): Classified {
  const source = readSource(text);
  const given = parameters?.kind.case ? toJson(ValueSchema, parameters) : [];
  if (!Array.isArray(given))
    throw new LakehouseError("INVALID_REQUEST", "In Postgres's dialect, parameters are a list, for $1, $2 and so on.");
  return {
    written: text,
    source,
    statement: parseStatement(source),
    parameters: Object.fromEntries(given.map((value, index) => [index + 1, value])),
  };
}

export async function decidePostgres(asker: Asker, work: SqlWork, classified: Classified): Promise<Decision> {
  const { statement, parameters } = classified;
  const values = Object.values(parameters);
  if (values.length > 0 && statement.class === "definition" && statement.kind !== "createTableAs")
    throw new LakehouseError("STATEMENT_NOT_ALLOWED", "Of all definitions, only CREATE TABLE … AS takes parameters.");
  if (statement.class === "command") {
    const decision = work.delivery?.form.case === "columns" ? nothingToDo : await decideSql(asker, work, classified);
    return { ...decision, postgresTypes: {} };
  }
  const scope = scopeOf(asker, work);
  if (work.atSnapshot !== undefined) scope.at = await keptSnapshot(asker.context, Number(work.atSnapshot));
  const timeZone = zoneNamed(work.timeZone || "UTC");
  const { form } = work.delivery ?? {};
  const translation = await fromPostgresDialect(work.text, {
    timeZone,
    parameters: values.map((value, index) => parameterOf(value, work.parameterTypes[index])),
    connection: {
      processId: work.processId,
      searchPath: scope.searchPath,
      settings: { ...noConnection.settings, ...work.settings, timezone: timeZone },
    },
    isForWire:
      form?.case === "rows"
        ? form.value.encoding === RowEncoding.POSTGRES_TEXT
        : form?.case === "file" && form.value.postgresText,
    isBinary: form?.case === "file" && form.value.copyFormat === "binary",
    ...lookUpsFor(asker.context, scope),
  });
  const postgresTypes = typesOf(translation, statement);
  const hasRows = statement.class === "read" || (statement.class === "write" && statement.returning);
  if (form?.case === "columns" && !hasRows) return { ...nothingToDo, postgresTypes };

  const decision = await decideTranslation(asker, withColumnTypes(work, translation), statement, {
    ...translation,
    original: work.text,
    timeZone,
  });
  const warnings = [...(decision.warnings ?? []), ...(translation.isDuckDbs ? [keptMeaning] : [])];
  return { ...decision, warnings, postgresTypes };
}

async function decideTranslation(
  asker: Asker,
  work: SqlWork,
  original: Statement,
  postgres: NonNullable<Classified["postgres"]>,
): Promise<Decision> {
  try {
    const classified = classify({ text: postgres.sql });
    if (classified.statement.kind !== original.kind)
      throw new Error("A translation is of another kind than its statement.");
    return await decideSql(asker, work, { ...classified, postgres });
  } catch (error) {
    throw error instanceof LakehouseError && postgres.sql !== work.text ? error.with({ position: undefined }) : error;
  }
}

/** The executor may write a binary COPY itself only if its own types are those that the client expects. */
function withColumnTypes(work: SqlWork, { columns = [] }: Translation): SqlWork {
  const { delivery } = work;
  if (delivery?.form.case !== "file" || delivery.form.value.copyFormat !== "binary") return work;
  const value = { ...delivery.form.value, postgresTypes: columns.map(({ type }) => type.name) };
  return { ...work, delivery: { ...delivery, form: { case: "file", value } } };
}

function typesOf({ columns = [], parameterTypes }: Translation, statement: Statement): Decision["postgresTypes"] {
  const result = statement.class === "definition" ? [] : columns;
  return {
    columns: result.map(({ type }) => ({ type: type.name, modifier: modifierOf(type) })),
    parameters: parameterTypes.map(({ name }) => name),
  };
}

/** A value of JSON that comes without a type is read like a constant: a string takes the type that its place implies. */
function parameterOf(value: Json, type: string | undefined): Parameter {
  const number = Number.isInteger(value)
    ? value === (Number(value) | 0)
      ? "int4"
      : Number.isSafeInteger(value)
        ? "int8"
        : "float8"
    : "numeric";
  const name = type || { number, boolean: "bool" }[typeof value as string];
  return { text: value === null ? null : textOf(value), type: name ? typeCalled(name) : undefined };
}

function textOf(value: Json): string {
  if (!Array.isArray(value)) return typeof value === "string" ? value : JSON.stringify(value);
  return `{${value.map((item) => (item === null ? "NULL" : `"${textOf(item).replace(/["\\]/g, "\\$&")}"`))}}`;
}
