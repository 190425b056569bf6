/** Works out what today's policies on a table's ancestors mean for it. Pure. */
import {
  type Ancestor,
  type ColumnSource,
  digest,
  type Lineage,
  type Path,
  passage,
  type Use,
  withoutSelf,
} from "../lineage/lineage.ts";
import { targetKey } from "./names.ts";
import { type AppliedPolicy, type Inheritance, ownPoliciesOn } from "./own-policies.ts";
import { inputsOf } from "./rule-inputs.ts";
import type { Mask, ProjectRules, SchemaRules } from "./state.ts";

/**
 * Neither a project's rules nor a lineage ever changes, so each pair is worked out once for a table. Tables that were made
 * alike share a lineage, but not their releases.
 */
const resolved = new WeakMap<ProjectRules, WeakMap<Lineage, Map<string, AppliedPolicy[]>>>();

export function inheritedPolicies(
  project: ProjectRules,
  schema: SchemaRules,
  table: string,
  lineage = schema.lineages.get(table),
): AppliedPolicy[] {
  if (!lineage) return [];
  const known = resolved.get(project) ?? new WeakMap();
  const byTable = known.get(lineage) ?? new Map();
  const key = targetKey(schema, table);
  const policies = byTable.get(key) ?? resolve(project, key, lineage);
  resolved.set(project, known.set(lineage, byTable.set(key, policies)));
  return policies;
}

/** A policy that is set on an ancestor. */
interface Origin {
  ancestor: Ancestor;
  schema: SchemaRules;
  policy: AppliedPolicy;
}

function resolve(project: ProjectRules, key: string, given: Lineage): AppliedPolicy[] {
  const lineage = withoutSelf(given, key);
  const origins = lineage.ancestors.flatMap((ancestor): Origin[] => {
    const schema = project.schemasById.get(ancestor.schemaId);
    return schema ? ownPoliciesOn(project, schema, ancestor.names).map((policy) => ({ ancestor, schema, policy })) : [];
  });
  return origins.flatMap((origin) => {
    const { ancestor, policy } = origin;
    const isReached = (path: Path, here: string): boolean =>
      path.ancestor === ancestor.key &&
      ![here, ...path.via].some((each) => project.released.has(releaseKey(each, ancestor.key, policy.tag)));
    const uses = lineage.uses.filter((use) => use.ancestor === ancestor.key && !use.chooses && use.names === undefined);
    const named = lineage.uses
      .filter(({ names }) =>
        names ? policy.masks.some(({ column }) => column === names) : names === "" && policy.filter,
      )
      .filter((use) => isReached(use, passage(key, "", lineage.fingerprint)))
      .flatMap((use) => holdForNames(origin, use));
    const filtersOf = (chooses: boolean): AppliedPolicy[] =>
      lineage.uses
        .filter(
          (use) =>
            policy.filter &&
            use.names === undefined &&
            use.chooses === chooses &&
            isReached(use, passage(key, "", lineage.fingerprint)),
        )
        .flatMap((use) => filterFor(origin, use));
    // A choice among the ancestor's rows needs no filter of its own, as long as those rows have theirs.
    const onRows = filtersOf(false);
    const filters = onRows.length > 0 ? onRows : filtersOf(true);
    const masks = policy.masks.flatMap((mask) =>
      lineage.columns.flatMap(({ name, sources, fingerprint }) =>
        sources
          .filter((source) => source.column === mask.column && source.kind !== "count")
          .filter((source) => isReached(source, passage(key, name, fingerprint)))
          .flatMap((source) => maskFor(origin, mask, name, source, uses)),
      ),
    );
    return [...named, ...filters, ...masks];
  });
}

export const releaseKey = (passed: string, ancestor: string, tag: string): string => `${passed} ${ancestor} ${tag}`;

export const textOf = ({ kind, expression }: Mask): string => expression ?? `@${kind}`;

const writerMark = (tag: string): string => `${digest(tag)} writer `;
const spentMark = (tag: string, rule: string): string => `${digest(tag)} spent ${digest(rule)}`;

/** What a rule leaves in the lineage of a write that it has narrowed. */
export function shownMarks(writerId: string, tag: string, rule: string): string[] {
  return [writerMark(tag) + writerId, ...(inputsOf(rule, "", []).isUniversal ? [spentMark(tag, rule)] : [])];
}

/** The rule as this table gets it, unless it is spent. The ancestor's owner is exempt, and so are the writers it narrowed. */
function inherit(
  { ancestor, schema, policy: { tag, exemptGroupIds } }: Origin,
  { shown }: Path,
  applied: Pick<AppliedPolicy, "filter" | "masks">,
  how: Pick<Inheritance, "column" | "rule"> & Partial<Inheritance>,
): AppliedPolicy[] {
  if (shown.includes(spentMark(tag, how.rule))) return [];
  const writers = shown.flatMap((mark) => (mark.startsWith(writerMark(tag)) ? mark.slice(writerMark(tag).length) : []));
  const table = ancestor.names.findLast((name) => schema.policies.has(name) || schema.tags.has(name));
  const inherited = {
    ancestor: ancestor.key,
    schema,
    table: table ?? ancestor.names[0] ?? "",
    row: [],
    reading: "",
    ...how,
  };
  return [
    { ...applied, tag, exemptGroupIds: [...exemptGroupIds, ...writers, ...[schema.ownerId ?? []].flat()], inherited },
  ];
}

/** What an expression sees here, given the columns that carry the ancestor's. Undefined if one that it needs is missing. */
function rowFor(
  { ancestor, schema }: Origin,
  expression: string,
  carriers: Map<string, string | undefined>,
  masked = "",
): Pick<Inheritance, "row" | "reading"> | undefined {
  const types = new Map(ancestor.columns);
  const inputs = ancestor.names.map((name) => inputsOf(expression, name, [...types.keys()]));
  if (inputs.some(({ required }) => !required?.every((name) => carriers.get(name)))) return undefined;
  const read = inputs.flatMap(({ required = [], possible }) => [...required, ...possible]);
  const row = [...new Set([...read, masked])].flatMap((name) => {
    const carrier = carriers.get(name);
    return carrier ? { name, type: types.get(name) ?? "", carrier } : [];
  });
  const renamed = row.filter(({ name, carrier }) => name !== carrier && read.includes(name));
  return {
    row,
    reading: `${inputs[0]?.looksUp ? schema.id : ""}${renamed.map(({ name, carrier }) => JSON.stringify([name, carrier]))}`,
  };
}

function filterFor(origin: Origin, use: Use): AppliedPolicy[] {
  const rule = origin.policy.filter ?? "";
  const seen = rowFor(origin, rule, new Map(use.carried.map(([name, carriers]) => [name, carriers[0]])));
  const how = { column: "", rule, ...(seen ?? ({ fallback: "held" } as const)) };
  return inherit(origin, use, { filter: seen ? rule : "false", masks: [] }, how);
}

/** No filter or mask can be applied to columns' names. */
function holdForNames(origin: Origin, use: Use): AppliedPolicy[] {
  const { filter = "", masks } = origin.policy;
  const mask = masks.find(({ column }) => column === use.names);
  const how = {
    column: use.names ?? "",
    rule: mask ? textOf(mask) : filter,
    fallback: "held",
    hidesColumns: true,
  } as const;
  return inherit(origin, use, { filter: "false", masks: [] }, how);
}

function maskFor(origin: Origin, mask: Mask, name: string, source: ColumnSource, uses: Use[]): AppliedPolicy[] {
  const { kind, expression } = mask;
  const how = { column: source.column, rule: textOf(mask) };
  const as = (applied: Mask, seen: Partial<Inheritance>): AppliedPolicy[] =>
    inherit(origin, source, { masks: [{ ...applied, column: name }] }, { ...how, ...seen });
  if (kind === "blank") return as({ kind }, {});
  if (kind === "digest" && source.kind === "row") return as({ kind }, {});
  const carriers = carriersBeside(name, source.column, uses);
  const seen = source.kind === "copy" && rowFor(origin, expression ?? "", carriers, source.column);
  return seen ? as({ kind, expression }, seen) : as({ kind: "blank" }, { fallback: "blank" });
}

/** The columns that hold values of the very row that `name` took its value from. */
function carriersBeside(name: string, column: string, uses: Use[]): Map<string, string | undefined> {
  const carried = uses.map((use) => new Map(use.carried));
  const [first = new Map<string, string[]>()] = carried.every((each) => each.get(column)?.includes(name))
    ? carried
    : [];
  const shared = [...first].map(([other, carriers]): [string, string | undefined] => [
    other,
    carriers.find((carrier) => carried.every((each) => each.get(other)?.includes(carrier))),
  ]);
  return new Map([...shared, [column, name]]);
}
