/** What the planner needs to know of each kind of work that it can be asked to plan. */

import type { PlanStatementRequest } from "@lakehouse/proto/internal";
import type { Parameters, Statement } from "@lakehouse/sql";
import type { StatementRecord } from "../audit/records.ts";
import type { Decision } from "../decide/decide.ts";
import type { Asker } from "../decide/decision.ts";
import type { Bearer } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Catalog } from "./catalog.ts";

/** What a decision fills in as it goes, so that a refusal is recorded with all that was known by then. */
export type Facts = Pick<
  StatementRecord,
  | "action"
  | "sql"
  | "question"
  | "circumstances"
  | "details"
  | "read"
  | "behind"
  | "written"
  | "columns"
  | "restricted"
  | "intent"
  | "timeLimitMs"
> & {
  /** Where `sql` looks for a table that it names without a schema, if not in the caller's default one. */
  defaultSchema?: string;
};

export interface Work {
  /** What the audit record holds even if the request is refused before it is parsed. */
  known: Pick<Facts, "action" | "sql" | "details"> & Partial<Pick<Facts, "written" | "defaultSchema">>;
  /** For work that names a definition in place of a token. It must check which service is calling. */
  authenticate?: Catalog["authenticate"];
  /** A job's work runs for as long as it takes, and its holder can cancel it. */
  unlimited?: boolean;
  prepare(caller: Bearer, facts: Facts): Prepared;
}

export interface Prepared {
  /** If a write with this key has already committed, the planner returns its outcome and makes no plan. */
  idempotency?: Idempotency;
  statement?: Statement;
  parameters?: Parameters;
  /** For a caller who has no grants of their own: the project with the grants that they get for this work. */
  withGrants?(context: ProjectContext): Promise<ProjectContext>;
  decide(asker: Asker): Decision | Promise<Decision>;
}

export interface Idempotency {
  key: string;
  fingerprint: string;
}

export type WorkKind<Value> = (value: Value, request: PlanStatementRequest, catalog: Catalog) => Work;

type Asked = Exclude<PlanStatementRequest["work"], { case: undefined }>;

export type WorkKinds = { [Each in Asked as Each["case"]]?: WorkKind<Each["value"]> };
