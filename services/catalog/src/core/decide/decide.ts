/** Decides one statement: what it may touch, and the SQL that will run. It changes nothing. */
import { type MessageInitShape, toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { mainSchema, tokenInValue } from "@lakehouse/ducklake";
import { variables } from "@lakehouse/plans";
import type { Circumstances, PostgresTypesSchema, SqlWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Parameters, Statement } from "@lakehouse/sql";
import { foldName, inlineParameters, matchParameters, parseStatement, readSource } from "@lakehouse/sql";
import { engineZone, zoneNamed } from "@lakehouse/sql/dialect";
import { requireWritingToken } from "../governance/access.ts";
import { findPrincipal } from "../governance/actors.ts";
import { hasParameterInChanges } from "../guard/change-calls.ts";
import type { Scope } from "../guard/expansion.ts";
import { hasParameterInAt, keptSnapshot } from "../guard/point-in-time.ts";
import { onlyInReads } from "../guard/system-views.ts";
import { isZoned, requireZoneFreeRules } from "../guard/time-zone.ts";
import { circumstancesOf } from "./circumstances.ts";
import { decideCommand } from "./commands.ts";
import { type Asker, nothingToDo, type PlanWork, type Request, type WriteDecision } from "./decision.ts";
import { decideDefinition } from "./definitions.ts";
import { expanded } from "./expanded.ts";
import { refuseIfNarrowed } from "./protection.ts";
import { decideRead, readWarnings } from "./reads.ts";
import { decideChange, describeReturning } from "./returning.ts";
import { visibleTarget } from "./targets.ts";
import { inTemporarySchema, withTemporarySources } from "./temporary.ts";

export interface Classified extends Pick<Request, "written" | "source" | "parameters" | "postgres" | "pivotQueries"> {
  statement: Statement;
}

export type Decision = ({ read: PlanWork; warnings: string[]; circumstances?: Circumstances } | WriteDecision) & {
  postgresTypes?: MessageInitShape<typeof PostgresTypesSchema>;
  /** It was decided on another text than the caller's, so no error's position means anything to them. */
  isRewritten?: true;
};

const readOnlyForms: Record<string, string> = { file: "downloaded", columns: "described" };

export function classify({ text: written, parameters: given }: Pick<SqlWork, "text" | "parameters">): Classified {
  const source = readSource(written);
  const statement = parseStatement(source);
  const parameters = matchParameters(source.tokens, given?.kind.case && toJson(ValueSchema, given));
  const isSplit =
    statement.kind === "restore" || (statement.class === "write" && (statement.conflict || statement.returning));
  if (!hasParameterInAt(source) && !hasParameterInChanges(source) && !(isSplit && Object.keys(parameters).length > 0)) {
    return { written, source, statement, parameters };
  }
  // The guard must know which snapshot is meant, and DuckDB takes no list of parameters with a gap in it.
  const inlined = readSource(inlineParameters(source.text, parameters));
  return { written: inlined.text, source: inlined, statement: parseStatement(inlined), parameters: {} };
}

/** What a repeat of a write must share with it, besides its idempotency key. */
export function textAndParameters({ written, parameters }: Classified): unknown[] {
  return [written, parameters];
}

/** Whose grants and policies apply, and the search path. Also sets the expansion's user and schema variables. */
export function scopeOf({ context, caller, expansion, isCallers }: Asker, work: SqlWork): Scope {
  const subject = work.previewAs ? findPrincipal(context.governance, work.previewAs) : caller;
  const defaultSchema = foldName(work.defaultSchema) || caller.defaultSchema || mainSchema.name;
  Object.assign(expansion.variables, { [variables.user]: subject.name, [variables.schema]: defaultSchema });
  const dialect = work.dialect === "postgres" ? work.dialect : undefined;
  return {
    searchPath: [defaultSchema, ...work.furtherSchemas.map(foldName)],
    dialect,
    settings: work.settings,
    reader: caller,
    subject,
    trail: [],
    isCallers,
    wantsColumns: work.delivery?.form.case === "columns",
  };
}

export function requestOf(asker: Asker, work: SqlWork): Asker & { scope: Scope } {
  const scope = scopeOf(asker, work);
  return { ...asker, scope, writePath: work.writesFollowPath ? scope.searchPath : undefined };
}

export async function decideSql(asker: Asker, work: SqlWork, classified: Classified): Promise<Decision> {
  const zone = zoneNamed(work.timeZone || "UTC");
  // A translation, and a COPY's conversions, have the zone in their text.
  if (zone !== "UTC" && work.dialect !== "postgres" && !work.copy)
    asker.expansion.variables[variables.zone] = engineZone(zone);
  const whole = await expanded({ ...requestOf(asker, work), ...classified }, classified, work);
  if (!whole) return decideWhole(asker, work, classified);
  const { text, pivotQueries, next } = whole;
  if (next) return { ...nothingToDo, pivotQuery: next };
  const written = { ...classify({ text }), postgres: classified.postgres, pivotQueries };
  const decision = await decideWhole(asker, work, written).catch((error) =>
    Promise.reject(error instanceof LakehouseError ? error.with({ position: undefined }) : error),
  );
  return { ...decision, isRewritten: true };
}

async function decideWhole(asker: Asker, work: SqlWork, { statement, ...text }: Classified): Promise<Decision> {
  const { caller, expansion } = asker;
  const request = { ...requestOf(asker, work), ...text };
  const spellsToken = holdsToken(text.source.text, text.parameters);
  expansion.flags.meetsTemplateTokens = spellsToken;

  if (statement.class === "read") {
    if (work.atSnapshot !== undefined) request.scope.at = await keptSnapshot(asker.context, Number(work.atSnapshot));
    const read = await decideRead(request, statement, work);
    return { read, warnings: await readWarnings(request), circumstances: circumstancesOf(request, statement, work) };
  }
  requireWritingToken(caller);
  if (work.readOnly) throw new LakehouseError("STATEMENT_NOT_ALLOWED", "This request takes only a read.");
  if (statement.class === "write" && statement.returning && work.delivery?.form.case === "columns")
    return { read: await describeReturning(request, statement, statement.returning, work), warnings: [] };
  const onlyReads = work.previewAs ? "previewed" : readOnlyForms[work.delivery?.form.case ?? ""];
  if (onlyReads) throw new LakehouseError("STATEMENT_NOT_ALLOWED", `Only a read can be ${onlyReads}.`);
  if (statement.class === "command") return decideCommand(request, statement, work);
  expansion.stores = true;
  const decided =
    statement.class === "write"
      ? await decideChange(request, statement, work)
      : await decideDefinition(request, inTemporarySchema(request, statement));
  if (expansion.systemScans[0]) throw onlyInReads(expansion.systemScans[0].view);
  if (request.pivotQueries?.length && expansion.influences.listing)
    throw new LakehouseError(
      "STATEMENT_NOT_ALLOWED",
      "A write that reads a listing must give each PIVOT its list of values.",
    );
  const target = statement.class === "write" ? visibleTarget(request, statement.target.parts)?.relation : undefined;
  if (target?.kind === "table") await requireZoneFreeRules(expansion, target);
  const decision = withTemporarySources(request, statement, decided);
  if (caller.kind === "service_account" && !caller.acceptsNarrowed) refuseIfNarrowed(expansion, "this service account");
  if (spellsToken) return { ...decision, plainValues: false, append: undefined };
  return isZoned(expansion) ? { ...decision, append: undefined } : decision;
}

function holdsToken(text: string, parameters: Parameters): boolean {
  // A cast of text to a list, a struct or a map drops the quotes and backslashes in it.
  return tokenInValue.test((text + JSON.stringify(parameters)).replace(/["'\\]/g, ""));
}
