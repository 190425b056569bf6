/**
 * The rules as they will be once a session's statements have committed. It does in memory what `commits/effects.ts` does in
 * the database, as far as the session's own statements can tell. Pure.
 */
import type { Shape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import { withMasksMoved } from "../commits/effects.ts";
import { lineageAfter, movedAncestor } from "../commits/lineage.ts";
import type { Step } from "../commits/transactions.ts";
import { targetKey } from "../governance/names.ts";
import type { ProjectRules, SchemaRules, Tag } from "../governance/state.ts";
import { bareSchema, type TemporarySource } from "../governance/temporary.ts";
import type { Lineage } from "../lineage/lineage.ts";
import { withAncestorMoved } from "../lineage/renames.ts";
import type { TableChange } from "../store/differences.ts";

export interface Pending {
  project: ProjectRules;
  /** Of the tables whose lineage the session has changed, by id. */
  lineages: Map<number, { schemaId: number; name: string; lineage: Lineage }>;
  sources: Map<number, TemporarySource[]>;
}

export interface StepInputs {
  /** The lineage of each table that the step read. */
  inherited: Lineage[];
  /** The project's, for what others have renamed. */
  shape: Shape;
  /** For a schema that it creates. */
  digestSecret: string;
}

export function afterStep(before: Pending, step: Step, inputs: StepInputs): Pending {
  const { schemas, schemasById, checks } = before.project;
  const project = {
    ...before.project,
    schemas: new Map(schemas),
    schemasById: new Map(schemasById),
    checks: new Map(checks),
    materialized: new Set(before.project.materialized),
  };
  const pending = { project, lineages: new Map(before.lineages), sources: new Map(before.sources) };
  followSchemas(project, step, inputs.digestSecret);
  for (const change of step.tables) {
    const found = project.schemas.values().find(({ lakeIds }) => lakeIds.includes(change.relation.schema.id));
    if (!found) continue;
    const schema = editable(project, found);
    followNames(project, schema, change);
    // Only DROP MATERIALIZED VIEW has both a command and a table.
    if (step.intent.commands) project.materialized.delete(targetKey(schema, foldName(change.relation.name)));
    followLineage(pending, schema, change, step, inputs);
  }
  return pending;
}

export function withSchema(project: ProjectRules, schema: SchemaRules): SchemaRules {
  project.schemasById.set(schema.id, schema);
  if (!schema.isDropped) project.schemas.set(schema.name, schema);
  return schema;
}

function editable(project: ProjectRules, schema: SchemaRules): SchemaRules {
  const { grants, tags, policies, lineages } = schema;
  const copies = {
    grants: new Map(grants),
    tags: new Map(tags),
    policies: new Map(policies),
    lineages: new Map(lineages),
  };
  return withSchema(project, { ...schema, ...copies });
}

function followSchemas(
  project: ProjectRules,
  { droppedSchemas, createdSchemas, intent }: Step,
  digestSecret: string,
): void {
  const renamed = project.schemas.get(intent.renamedSchema ?? "");
  for (const dropped of droppedSchemas) {
    const schema = project.schemas.get(foldName(dropped.name));
    if (schema) project.schemas.delete(withSchema(project, { ...schema, isDropped: true }).name);
  }
  for (const created of createdSchemas) {
    const name = foldName(created.name);
    const identity = { id: intent.schemaId ?? 0, name, lakeIds: [], ownerId: intent.ownerId ?? null, digestSecret };
    const schema = renamed ?? bareSchema(identity);
    withSchema(project, { ...schema, name, lakeIds: [...schema.lakeIds, created.id] });
    for (const [table, checks] of renamed ? [...project.checks] : [])
      if (table.startsWith(`${schema.name}.`)) project.checks.set(name + table.slice(schema.name.length), checks);
  }
}

function followNames(
  project: ProjectRules,
  schema: SchemaRules,
  { relation, renamedFrom, columns }: TableChange,
): void {
  const name = foldName(relation.name);
  function copy<T>(rules: Map<string, T[]>, prefix = ""): void {
    const old = rules.get(prefix + renamedFrom);
    if (old) rules.set(prefix + name, [...new Set([...(rules.get(prefix + name) ?? []), ...old])]);
  }
  if (renamedFrom) {
    copy(schema.grants);
    copy(schema.tags);
    copy(schema.policies);
    copy(project.checks, `${schema.name}.`);
  }
  if (columns.length === 0) return;
  const moved = (tag: Tag): Tag[] => {
    const move = columns.find(({ from }) => from === tag.column);
    return move
      ? [{ ...tag, dormant: true }, ...(move.to ? [{ ...tag, column: move.to, dormant: false }] : [])]
      : [tag];
  };
  const tags = schema.tags.get(name);
  const policies = schema.policies.get(name);
  if (tags) schema.tags.set(name, tags.flatMap(moved));
  if (policies)
    schema.policies.set(
      name,
      policies.map((policy) => withMasksMoved(policy, columns)),
    );
}

function followLineage(
  pending: Pending,
  schema: SchemaRules,
  change: TableChange,
  { intent }: Step,
  inputs: StepInputs,
): void {
  const { relation, renamedFrom } = change;
  const moved = movedAncestor(schema.id, change);
  for (const [id, own] of moved ? pending.lineages : []) {
    const home = pending.project.schemasById.get(own.schemaId);
    if (moved && home)
      setLineage(pending, editable(pending.project, home), id, own.name, withAncestorMoved(own.lineage, moved));
  }
  const home = editable(pending.project, pending.project.schemasById.get(schema.id) ?? schema);
  const name = foldName(relation.name);
  const before = home.lineages.get(renamedFrom ?? name);
  home.lineages.delete(renamedFrom ?? name);
  for (const [id, own] of pending.lineages)
    if (own.schemaId === home.id && own.name === (renamedFrom ?? name)) pending.lineages.delete(id);
  if (relation.kind !== "table" || change.operation === "drop") return;

  const key = targetKey(schema, name);
  const derivation = intent.derived?.key === key ? intent.derived : undefined;
  setLineage(pending, home, relation.id, name, lineageAfter(before, change, { key, derivation, ...inputs }));
  if (!derivation) return;
  const earlier = derivation.afresh ? [] : (pending.sources.get(relation.id) ?? []);
  pending.sources.set(relation.id, [...earlier, ...(intent.sources ?? [])]);
}

function setLineage(pending: Pending, schema: SchemaRules, tableId: number, name: string, lineage: Lineage): void {
  pending.lineages.set(tableId, { schemaId: schema.id, name, lineage });
  if (lineage.ancestors.length > 0) schema.lineages.set(name, lineage);
}
