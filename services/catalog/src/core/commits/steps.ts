/** Brings governance into step with what statements have defined, one statement at a time, and runs their commands. */
import type { Queryable } from "@lakehouse/database";
import type { Shape } from "@lakehouse/ducklake";
import { foldName } from "@lakehouse/sql";
import type { Commands, Intent } from "../audit/records.ts";
import type { Event } from "../events/log.ts";
import type { TableChange } from "../store/differences.ts";
import { noteReads } from "../store/lineage.ts";
import type { Closable } from "./closing.ts";
import { addSchema, dropSchema, followTable, renameSchema } from "./effects.ts";
import { followLineage, type Landed } from "./lineage.ts";
import type { Effects, Parts } from "./parts.ts";
import { noDifferences, type Step, shapeAfter, withoutTables } from "./transactions.ts";

/** Without its two methods, the first failure is thrown. A commit has landed already, so it deals with each. */
export interface Landing extends Omit<Landed, "derived"> {
  transaction: Queryable;
  applyPart?(object: Closable, work: () => Promise<void>): Promise<void>;
  attempt?(commands: Commands, shape: Shape, run: () => Promise<Effects>): Promise<Effects | undefined>;
}

const directly = (_: Closable, work: () => Promise<void>): Promise<void> => work();

/** Gives the effects of each step that has commands. */
export async function followSteps(parts: Parts, given: Landing, before: Shape, steps: Step[]) {
  const { transaction, project, applyPart = directly, attempt } = given;
  const stepped = steps.flatMap(({ tables }) => tables.map(({ relation }) => relation.id));
  const landing = { ...given, shape: withoutTables(given.shape, stepped) };
  const lastCommands = steps.findLastIndex(({ intent }) => intent.commands);
  const events: Event[] = [];
  const effects: Effects[] = [];
  let shape = before;
  for (const [index, step] of steps.entries()) {
    await followSchemas(parts, landing, step, false);
    for (const table of step.tables) {
      await applyPart(table.relation, async () => {
        events.push(...(await follow(parts, landing, table, step.intent)));
        await noteReads(transaction, project, table.relation, step.statementId);
      });
    }
    if (index <= lastCommands) shape = shapeAfter(shape, step);
    const { commands } = step.intent;
    if (!commands) continue;
    const run = (): Promise<Effects> => parts.runCommands(transaction, project, shape, commands);
    const ran = await (attempt ? attempt(commands, shape, run) : run());
    if (!ran) continue;
    effects.push(ran);
    // Rules belong to names, so later commands can set them on a materialized view that is still to be built.
    const tables = ran.builds.map((relation): TableChange => ({ operation: "replace", relation, columns: [] }));
    shape = shapeAfter(shape, { ...noDifferences, tables, intent: {} });
  }
  return { events, effects };
}

/** `unknown` says that a failover has lost the statement's record. */
export async function followSchemas(
  { settings }: Parts,
  { transaction, project, applyPart = directly }: Landing,
  { droppedSchemas, createdSchemas, intent }: Step,
  unknown: boolean,
): Promise<void> {
  // Only a rename both drops a schema and creates one, among Lakehouse's own statements.
  const { renamedSchema = unknown && createdSchemas[0] ? foldName(droppedSchemas[0]?.name ?? "") : "" } = intent;
  for (const schema of droppedSchemas.filter(({ name }) => foldName(name) !== renamedSchema))
    await applyPart(schema, () => dropSchema(transaction, project, schema));
  for (const schema of createdSchemas) {
    await applyPart(schema, () =>
      renamedSchema
        ? renameSchema(transaction, project, renamedSchema, schema)
        : addSchema(transaction, settings.LAKEHOUSE_SECRET_KEYS, project, schema, intent),
    );
  }
}

/** Gives the events for the keepers of the policies that the table inherits. */
export async function follow(
  parts: Parts,
  landing: Landing,
  table: TableChange,
  { derived }: Intent,
): Promise<Event[]> {
  const { transaction, project } = landing;
  await followTable(transaction, project, table, parts.followers);
  // An upgrade takes the commits in order, and comes to this one by itself.
  if (await isUpgrading(transaction, project)) return [];
  return followLineage(transaction, { ...landing, derived }, table);
}

async function isUpgrading(transaction: Queryable, project: string): Promise<boolean> {
  const text = "SELECT FROM catalog.projects WHERE name = $1 AND traced_id IS NOT NULL";
  return (await transaction.query(text, [project])).length > 0;
}
