/** What deciding a statement takes, and what it gives. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  AppendSchema,
  ConstraintSchema,
  CopiedValueSchema,
  PlanSchema,
  ReturningSchema,
  StepSchema,
  ViewBuildSchema,
} from "@lakehouse/proto/internal";
import type { Parameters, Source } from "@lakehouse/sql";
import type { Translation } from "@lakehouse/sql/dialect";
import type { Intent } from "../audit/records.ts";
import type { Bearer } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Expansion, Scope } from "../guard/expansion.ts";
import type { RawAct } from "./layers.ts";

export interface Asker {
  context: ProjectContext;
  caller: Bearer;
  /** Collects what the statement reads. */
  expansion: Expansion;
  /** As in the guard's scope. */
  isCallers?: boolean;
  /** The operation, if it is one that the append-only raw layer allows. Without it, a target there is refused. */
  rawAct?: RawAct;
  /** Where a target without a schema is looked for. Without it, only a temporary one may go without. */
  writePath?: string[];
}

export interface Request extends Asker {
  /** The text as it came, with its comments. */
  written: string;
  source: Source;
  parameters: Parameters;
  scope: Scope;
  /** The queries whose answers have become its PIVOTs' lists. */
  pivotQueries?: string[];
  /** If `written` is a translation from Postgres's dialect. */
  postgres?: Translation & { original: string; timeZone: string };
}

export type Step = MessageInitShape<typeof StepSchema>;

/** A table or view, or with no table a schema. */
export interface Target {
  schema: string;
  table: string;
}

export interface WriteDecision {
  /** With no steps there is nothing to do, as for `DROP TABLE IF EXISTS` of a missing table. */
  steps: Step[];
  targets: Target[];
  intent?: Intent;
  /** For its audit record. */
  details?: object;
  /** It writes no values, or only constants of its text and parameters, so its new files need no search. */
  plainValues?: boolean;
  /** It moves rows between files, and changes none. */
  upkeep?: boolean;
  /** Skips the table's checks, as an erasure must. */
  unchecked?: boolean;
  mergeBytes?: bigint;
  append?: MessageInitShape<typeof AppendSchema>;
  stagedKey?: string;
  copiedValues?: MessageInitShape<typeof CopiedValueSchema>[];
  requiredColumns?: string[];
  constraints?: MessageInitShape<typeof ConstraintSchema>[];
  returning?: MessageInitShape<typeof ReturningSchema>;
  /** The id of the table, if that is there already, whose lineage it changes. */
  derives?: bigint;
  warnings?: string[];
  /** It is a COMMIT, whose steps are its checks. */
  commits?: true;
  /** Nothing is decided yet: the driver must run this query, and plan again with its answer as a PIVOT's list. */
  pivotQuery?: string;
  /** The materialized views to refresh once it has succeeded. */
  builds?: MessageInitShape<typeof ViewBuildSchema>[];
}

export type PlanWork = NonNullable<MessageInitShape<typeof PlanSchema>["work"]>;

export const nothingToDo: WriteDecision = { steps: [], targets: [] };

export function definition(sql: string): Step {
  return { kind: { case: "definition", value: sql } };
}

/** For SQL that catalog wrote whole. */
export function change(text: string, uncounted = false): Step {
  return { kind: { case: "change", value: { text } }, uncounted };
}
