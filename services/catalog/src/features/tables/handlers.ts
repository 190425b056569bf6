/** Describes tables to a caller, by the same pure rules that `information_schema` follows. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { TableKind, type TableSchema, TableService } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { foldName, printConstraint } from "@lakehouse/sql";
import { findSchema, mayWrite, oversees, owns, seesSchema } from "../../core/governance/access.ts";
import { effectivePolicyFor, holdOf } from "../../core/governance/effective-policy.ts";
import { targetKey } from "../../core/governance/names.ts";
import { constraintsSeen } from "../../core/guard/constraints.ts";
import { columnsFor, definitionFor } from "../../core/guard/information-schema.ts";
import { fullName, type Occupied, readable, tableNotFound } from "../../core/guard/resolve.ts";
import { definitionOf } from "../../core/guard/view-definition.ts";
import { checkColumn } from "../../core/management/managed.ts";
import { inProject, type ProjectCaller, servePart } from "../../core/service/index.ts";
import { readLineage } from "../../core/store/lineage.ts";
import { readViews, type Views } from "../materialized-views/records.ts";
import { dependentLinks, sourceLinks } from "./links.ts";
import { sizesOf } from "./sizes.ts";

function kindOf({ schema, name, relation }: Occupied, views: Views): TableKind {
  if (relation.kind === "view") return schema.mount ? TableKind.MOUNTED : TableKind.VIEW;
  return views.has(targetKey(schema, name)) ? TableKind.MATERIALIZED_VIEW : TableKind.TABLE;
}

function describe(
  { context, caller }: ProjectCaller,
  place: Occupied,
  views: Views,
): MessageInitShape<typeof TableSchema> {
  const { schema, name, relation } = place;
  const effective = effectivePolicyFor(caller, context.project, schema, [name]);
  const whole = relation.kind === "table" && !effective;
  return {
    schema: schema.name,
    name,
    kind: kindOf(place, views),
    comment: relation.comment ?? "",
    columns: columnsFor(context, caller, place).map(({ name, type, nullable, comment }) => ({
      name,
      type,
      nullable: nullable ?? true,
      comment: comment ?? "",
      masked: effective?.masks.has(foldName(name)),
    })),
    partitioning: whole ? relation.partitionKeys : [],
    constraints: constraintsSeen(context, caller, place).map((constraint) => ({
      name: constraint.name,
      kind: constraint.kind,
      columns: constraint.columns,
      definition: printConstraint(constraint),
    })),
    owned: owns(caller, schema),
    writable: whole && mayWrite(caller, schema, name),
    alterable: !effective && !schema.mount && mayWrite(caller, schema),
    filtered: !!effective?.filters.length,
    held: !!holdOf(effective),
  };
}

const bigint = (count: number | undefined) => (count === undefined ? undefined : BigInt(count));

export const tableApi = servePart(TableService, { callers: ["gateway"] }, (catalog) => ({
  async listTables(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const views = await readViews(catalog.database, asking.context.project.name);
    const { items, nextPageToken } = pageByKey(request, readable(asking.context, asking.caller), fullName);
    return { tables: items.map((place) => describe(asking, place, views)), nextPageToken };
  },

  async listTableSizes(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { context, caller } = asking;
    const schema = findSchema(context.project, request.schema, (each) => oversees(caller) || seesSchema(caller, each));
    const tables = readable(context, caller, [schema]).filter(({ relation }) => relation.kind === "table");
    const { items, nextPageToken } = pageByKey(request, tables, fullName);
    const sizes = (await sizesOf(asking, items)).map(({ place, size, missingFiles, rowsLost }) => ({
      table: place.name,
      rowCount: bigint(size?.rows),
      sizeBytes: bigint(size?.bytes),
      missingFiles,
      rowsLost: bigint(rowsLost),
    }));
    return { sizes, nextPageToken };
  },

  async getLineage({ project, schema, table, column }, call) {
    const asking = await inProject(catalog, call, project);
    const { context, caller } = asking;
    const places = readable(context, caller);
    const name = foldName(`${schema}.${table}`);
    const place = places.find((each) => fullName(each) === name);
    if (!place) throw tableNotFound(context, caller, [schema, table]);
    checkColumn(asking, place, column);
    const isAsked = (link: { column: string }): boolean => !column || link.column === foldName(column);
    const lineage = await readLineage(catalog.database, context.project.name, "named");
    const written = Map.groupBy(lineage, (row) => row.tableId);
    const readsOf = ({ relation }: Occupied): string[] =>
      relation.kind === "view"
        ? (definitionOf(relation)?.reads ?? [])
        : (written.get(relation.id) ?? []).flatMap(({ reads }) => reads);
    const others = places.filter((each) => each !== place);
    const read = new Set(readsOf(place));
    return {
      upstream: others.map(fullName).filter((each) => read.has(each)),
      downstream: others.filter((each) => readsOf(each).includes(name)).map(fullName),
      sql: definitionFor(context, caller, place),
      sources: sourceLinks(asking, place).filter(isAsked),
      dependents: dependentLinks(asking, place).filter(isAsked),
    };
  },
}));
