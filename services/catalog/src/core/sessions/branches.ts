/** Reads what a session's branch holds, and works out what that means for the rules. Nothing here is kept but in caches. */
import {
  type BranchRef,
  type BranchState,
  readBranch,
  readBranchShape,
  type Shape,
  temporarySchema,
} from "@lakehouse/ducklake";
import { LRUCache } from "lru-cache";
import type { Intent } from "../audit/records.ts";
import { intentOf } from "../commits/apply.ts";
import { lineageOfRead } from "../commits/lineage.ts";
import { type Step, withoutTables } from "../commits/transactions.ts";
import { newDigestSecret } from "../governance/digest-secrets.ts";
import type { Principal } from "../governance/state.ts";
import { temporaryRules } from "../governance/temporary.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Catalog } from "../service/index.ts";
import { differences } from "../store/differences.ts";
import { afterStep, type Pending, withSchema } from "./pending-rules.ts";

export interface Branch extends Pending {
  /** Only what it has of its own. */
  shape: Shape;
  copies: number[];
  /** What the open transaction has done to the project's definitions and lineage. */
  steps: Step[];
}

export type Branches = (
  catalog: Catalog,
  context: ProjectContext,
  caller: Principal,
  ref: BranchRef,
) => Promise<Branch>;

type Folded = Pending & Pick<Branch, "steps">;

const noShape: Shape = { schemas: new Map(), byId: new Map() };

export function createBranches(): Branches {
  const shapes = new LRUCache<string, Shape>({ max: 1000 });
  const folds = new LRUCache<string, Folded>({ max: 1000 });

  return async (catalog, context, caller, ref) => {
    const { schemas, schemasById } = context.project;
    const project = { ...context.project, schemas: new Map(schemas), schemasById: new Map(schemasById) };
    withSchema(project, temporaryRules(caller));
    let folded: Folded = { project, lineages: new Map(), sources: new Map(), steps: [] };
    if (ref.version === 0) return { ...folded, shape: noShape, copies: [] };

    const state = await readBranch(catalog.ledger, ref);
    const { committedVersion, reshapings, copies, copiedAt, holdsTemplateTokens } = state;
    // A commit takes the project's tables out of the branch, at its earlier versions too.
    const keyOf = (version: number): string => `${ref.id} ${committedVersion} ${version}`;
    async function shapeAt(version: number): Promise<Shape> {
      const key = `${keyOf(version)} ${context.project.shapeId} ${holdsTemplateTokens}`;
      const shape =
        shapes.get(key) ??
        (await readBranchShape(catalog.ledger, { ...ref, version }, context.shape, holdsTemplateTokens));
      shapes.set(key, shape);
      return shape;
    }
    const foldKey = ({ version }: { version: number }): string => `${keyOf(version)} ${context.governance.version}`;
    const last = reshapings.findLastIndex((each) => folds.has(foldKey(each)));
    folded = folds.get(foldKey(reshapings[last] ?? { version: 0 })) ?? folded;
    for (const reshaping of reshapings.slice(last + 1)) {
      const { version, changes, statement } = reshaping;
      const changed = differences(await shapeAt(version - 1), await shapeAt(version), changes);
      const intent = await intentOf(catalog.database, statement);
      const step = { ...changed, statementId: statement.id, version, intent };
      folded = await fold(catalog, context, folded, step, version > committedVersion ? state : undefined);
      folds.set(foldKey(reshaping), folded);
    }
    const shape = await shapeAt(Math.max(reshapings.at(-1)?.version ?? 0, copiedAt) || ref.version);
    return { ...folded, shape, copies };
  };
}

/** `open` is given for a step of the open transaction. */
async function fold(
  { database, settings }: Catalog,
  context: ProjectContext,
  before: Folded,
  given: Step,
  open?: BranchState,
) {
  const intent = withLineagesNow(before, given.intent);
  const step = { ...given, intent };
  const after = afterStep(before, step, {
    inherited: await Array.fromAsync(intent.derived?.reads ?? [], (read) => lineageOfRead(database, read)),
    shape: withoutTables(context.shape, open?.copies ?? []),
    digestSecret: newDigestSecret(settings.LAKEHOUSE_SECRET_KEYS).toString("base64"),
  });
  const tables = step.tables.filter(({ relation }) => relation.schema.id !== temporarySchema.id);
  const isInProject = tables.length + step.createdSchemas.length + step.droppedSchemas.length > 0 || !!intent.macro;
  return { ...after, steps: open && isInProject ? [...before.steps, { ...step, tables }] : before.steps };
}

/** A write noted the lineage of the session's own tables as it was then. Their ancestors may have been renamed since. */
function withLineagesNow({ lineages }: Pending, intent: Intent): Intent {
  const { derived } = intent;
  const reads = derived?.reads.map((read) =>
    read.lineage ? { ...read, lineage: lineages.get(read.tableId)?.lineage ?? read.lineage } : read,
  );
  return derived && reads ? { ...intent, derived: { ...derived, reads } } : intent;
}
