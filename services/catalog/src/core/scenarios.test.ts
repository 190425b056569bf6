/**
 * Puts the governance scenarios through the guard and the decisions alone. Governance is a value in memory, and what
 * was decided runs on plain DuckDB tables. A scenario is followed up to its first step that needs a real lake.
 */
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { create, fromJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { RelationShape, SchemaShape, Shape } from "@lakehouse/ducklake";
import { variables } from "@lakehouse/plans";
import { SqlWorkSchema } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName, inlineParameters, quoteName, quoteValue } from "@lakehouse/sql";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { classify, decideSql } from "./decide/decide.ts";
import type { Step as PlanStep } from "./decide/decision.ts";
import { findActor, findGroup } from "./governance/actors.ts";
import { presets } from "./governance/layout.ts";
import type { Governance, Mask, ProjectRules, SchemaRules } from "./governance/state.ts";
import type { ProjectContext } from "./guard/context.ts";
import { Expansion } from "./guard/expansion.ts";
import { startParser } from "./guard/parser.ts";
import { impersonate } from "./identity/impersonation.ts";
import { derive } from "./lineage/derivation.ts";
import { noLineage } from "./lineage/lineage.ts";

// biome-ignore lint/suspicious/noExplicitAny: the scenarios' README gives the form of a step
type Step = Record<string, any>;

const scratch = mkdtempSync(join(tmpdir(), "lakehouse-test-"));
const parser = startParser({ LAKEHOUSE_SCRATCH_DIR: scratch });
afterAll(() => parser.stop().then(() => rmSync(scratch, { recursive: true })));

const groups = ["emea", "pipelines"].map((name) => ({ id: name, name }));
const groupsOf = { owner: [], ana: groups.slice(0, 1), bob: [], "o'hara": [], pipe: groups.slice(1), admin: [] };
const emailOf = (name: string) => (name.startsWith("group:") ? name : `${name}@example.com`);

function newGovernance() {
  const principals = Object.entries(groupsOf).map(([id, groups]) => ({
    ...impersonate({ id, name: emailOf(id), groups }),
    administrator: id === "admin",
  }));
  const project = {
    name: "lake",
    layout: presets.medallion,
    grants: principals.map(({ id }) => ({ privilege: "create_schema", granteeId: id })),
    ...Object.fromEntries(["schemas", "tagPolicies", "checks", "damage", "closed"].map((part) => [part, new Map()])),
    schemasById: new Map(),
    released: new Set(),
  } as ProjectRules;
  const byId = <Each extends { id: string }>(all: Each[]) => new Map(all.map((each) => [each.id, each]));
  const governance = { principals: byId(principals), groups: byId(groups) } as unknown as Governance;
  return { governance, project, callers: byId(principals) };
}

type World = ReturnType<typeof newGovernance> & { duckdb: DuckDBConnection };

async function shapeOf({ duckdb }: World): Promise<Shape> {
  const rows = async (sql: string): Promise<Step[]> => (await duckdb.runAndReadAll(sql)).getRowObjectsJson();
  const mine = "WHERE database_name = 'lake'";
  const schemas = new Map<string, SchemaShape>();
  for (const { id, name } of await rows(`SELECT oid::INT AS id, schema_name AS name FROM duckdb_schemas() ${mine}`))
    schemas.set(name, { id, name, comment: null, relations: new Map() });
  const relations = await rows(`
    SELECT schema_name, table_name AS name, table_oid::INT AS id, 'table' AS kind, NULL AS sql, list({
      id: column_index, name: column_name, type: data_type, nullable: is_nullable, "default": NULL, comment: NULL
    } ORDER BY column_index) AS columns FROM duckdb_columns() ${mine} AND table_oid IN (SELECT table_oid FROM duckdb_tables()) GROUP BY ALL
    UNION ALL SELECT schema_name, view_name, view_oid, 'view', regexp_extract(sql, 'SELECT[^;]*'), NULL FROM duckdb_views() ${mine}`);
  const byId = new Map<number, RelationShape>();
  for (const { schema_name, ...row } of relations) {
    const relation = {
      ...row,
      schema: schemas.get(schema_name),
      comment: null,
      partitionKeys: [],
      constraints: [],
    } as never;
    schemas.get(schema_name)?.relations.set(row.name, relation);
    byId.set(row.id, relation);
  }
  return { schemas, byId };
}

function sqlOf({ kind }: PlanStep): string[] {
  if (kind?.case === "definition") return [kind.value];
  if (kind?.case === "change") return [String(kind.value.text)];
  if (kind?.case !== "createTableAs") return [];
  const { table, query } = kind.value;
  return [`CREATE OR REPLACE TABLE ${quoteName("lake", `${table?.schema}`, `${table?.table}`)} AS ${query?.text}`];
}

async function runStatement(world: World, who: string, text: string, options: Step = {}) {
  const { governance, callers, duckdb } = world;
  // Rules are changed in place here, and the core remembers what it has worked out for a project.
  const project = { ...world.project };
  const digestSecret = (schema: SchemaRules) => schema.digestSecret;
  const context = { governance, project, shape: await shapeOf(world), parser, digestSecret } as ProjectContext;
  const work = create(SqlWorkSchema, {
    text,
    defaultSchema: options.schema,
    previewAs: options.previewAs,
    parameters: options.parameters && fromJson(ValueSchema, options.parameters),
  });
  const classified = classify(work);
  const expansion = new Expansion(context);
  const decision = await decideSql({ context, caller: callers.get(who) as never, expansion }, work, classified);

  for (const [name, value] of Object.entries(expansion.variables))
    await duckdb.run(`SET VARIABLE ${quoteName(name)} = ${quoteValue(value)}`);
  // The executor withholds the text of an engine's error if the plan says so.
  const { withholdValueErrors, restricted } = expansion.flags;
  const isWithheld = ({ message }: Error) =>
    withholdValueErrors || (restricted && message.startsWith("Not implemented"));
  const withheld = (error: Error) => Promise.reject(isWithheld(error) ? new Error("withheld") : error);
  const run = (sql: string) => duckdb.runAndReadAll(inlineParameters(sql, classified.parameters)).catch(withheld);
  if ("read" in decision) return { rows: (await run((decision.read.value as Step).sql.text)).getRowsJson() };
  for (const sql of decision.steps.flatMap(sqlOf)) await run(sql);
  const { schema: name = "" } = decision.targets[0] ?? {};
  const rules = Object.fromEntries(["grants", "tags", "policies", "lineages"].map((part) => [part, new Map()]));
  const { ownerId, derived } = decision.intent ?? {};
  if (ownerId) {
    const schema = {
      ...rules,
      name,
      leaverIds: [],
      digestSecret: name,
      id: project.schemas.size,
      lakeIds: [],
      ownerId,
    };
    project.schemas.set(name, schema as never);
    project.schemasById.set(schema.id, schema as never);
  }
  const { table = "" } = decision.targets[0] ?? {};
  const { lineages } = project.schemas.get(name) as SchemaRules;
  const written = (await shapeOf(world)).schemas.get(name)?.relations.get(table);
  if (derived && written?.kind === "table") {
    const columns = written.columns.map((column) => foldName(column.name));
    const inherited = derived.reads.map((read) => project.schemasById.get(read.schemaId)?.lineages.get(read.names[0]));
    const target = { key: derived.key, columns, lineage: lineages.get(table) ?? noLineage };
    lineages.set(table, derive(derived, target, inherited as never));
  } else if (written?.id !== context.shape.schemas.get(name)?.relations.get(table)?.id) lineages.delete(table);
  return {};
}

const maskOf = (text: string): Mask =>
  text === "blank" || text === "digest" ? { kind: text } : { kind: "expression", expression: text };

/** What the management API's calls do to governance, where they succeed. */
function changesOf({ governance, project }: World): Record<string, (given: never) => void> {
  const placeOf = (name: string) => {
    const [schema = "", table = "", column = ""] = foldName(name).split(".");
    return { rules: project.schemas.get(schema) as SchemaRules, table, column };
  };
  const exempt = (names: string[] = []) => names.map((name) => findGroup(governance, name.replace("group:", "")).id);
  const granted =
    (isGiven: boolean) =>
    ([privilege, name = "", who = ""]: string[]) => {
      const { rules, table } = placeOf(name);
      const granteeId = findActor(governance, emailOf(who)).id;
      const others = rules.grants
        .get(table)
        ?.filter((each) => each.granteeId !== granteeId || each.privilege !== privilege);
      rules.grants.set(table, [...(others ?? []), ...(isGiven ? [{ privilege: privilege as never, granteeId }] : [])]);
    };
  return {
    grant: granted(true),
    revoke: granted(false),
    policy({ on, filter, masks = {}, exempt: names }: Step) {
      const { rules, table } = placeOf(on);
      const list = Object.entries<string>(masks).map(([column, text]) => ({
        column: foldName(column),
        ...maskOf(text),
      }));
      rules.policies.set(table, [{ filter, masks: list, exemptGroupIds: exempt(names) }]);
    },
    tag([name = "", tag = ""]: string[]) {
      const { rules, table, column } = placeOf(name);
      rules.tags.set(table, [...(rules.tags.get(table) ?? []), { column, tag, dormant: false }]);
    },
    tagPolicy({ tag, filter, mask, exempt: names }: Step) {
      project.tagPolicies.set(tag, { filter, mask: mask && maskOf(mask), exemptGroupIds: exempt(names) });
    },
  };
}

/** History, plans, and what follows a rename or the end of a schema. */
const needsALake = /\b(ALTER|DROP SCHEMA|RESTORE|UNDROP|AT \(|HISTORY|EXPLAIN|MERGE)/i;
const changes = ["grant", "revoke", "policy", "tag", "tagPolicy"];
const onlyLook = ["showPolicy", "listTags", "explain", "reach", "lastAudited", "ownHistory"];

/** One deed for each, up to the first that would change what is in memory in a way that isn't known here. */
function followed(steps: Step[]): Step[] {
  const deeds = steps.flatMap((step) => {
    const who = Object.keys(groupsOf).find((name) => name in step) as string;
    return [step[who]].flat().map((deed) => ({ ...step, who, deed }) as Step);
  });
  const isKnown = ({ deed, error }: Step) =>
    typeof deed === "string" ? !needsALake.test(deed) : !error && changes.some((name) => name in deed);
  const changesNothing = ({ deed, error, rows, never }: Step) =>
    error || (typeof deed === "string" ? rows || never : onlyLook.some((name) => name in deed));
  const end = deeds.findIndex((each) => !isKnown(each) && !changesNothing(each));
  return deeds.slice(0, end < 0 ? undefined : end).filter(isKnown);
}

async function check(world: World, step: Step): Promise<void> {
  const { who, deed } = step;
  if (typeof deed !== "string") {
    for (const [name, given] of Object.entries(deed)) changesOf(world)[name]?.(given as never);
    return;
  }
  const { rows, error }: Step = await runStatement(world, who, deed, step.with).catch((error) => ({ error }));
  // Only the executor gives an engine's error its reason.
  if (error && !(error instanceof LakehouseError)) expect.soft(step.error, `${deed}: ${error}`).toBeDefined();
  else expect.soft(error?.reason, deed).toBe(step.error);
  if (step.rows) expect.soft(rows, deed).toEqual(step.rows);
  const shown = JSON.stringify([rows, error?.message, error?.hint]);
  if (!JSON.stringify(step).includes("SECRET")) expect.soft(shown, deed).not.toContain("SECRET");
}

const files = globSync(join(import.meta.dirname, "../../../../test/e2e/scenarios/{filters,grants,masks,views}.yaml"));

describe.each(files.map((file) => [basename(file), file]))("%s", (_, file) => {
  const { setup, scenarios } = parse(readFileSync(file, "utf8"));
  const cases = Object.entries<Step[]>(scenarios)
    .map(([name, steps]) => [name, followed(steps)] as const)
    .filter(([, steps]) => steps.some(({ rows, error }) => rows || error));

  test.each(cases)("%s", async (_, steps) => {
    const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
    onTestFinished(() => instance.closeSync());
    const world = { ...newGovernance(), duckdb: await instance.connect() };
    await world.duckdb.run(`ATTACH ':memory:' AS lake; SET TimeZone = 'UTC';
      CREATE TEMP MACRO "current_user"() AS getvariable('${variables.user}')`);
    for (const step of [...followed(setup), ...steps]) await check(world, step);
  });
});
