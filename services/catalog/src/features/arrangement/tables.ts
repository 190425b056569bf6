/** Finds the table that a call about arrangement means. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { readablePlace, requireKind, type TablePlace } from "../../core/decide/targets.ts";
import { denied } from "../../core/governance/access.ts";
import { effectivePolicyFor } from "../../core/governance/effective-policy.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { fullName, placeIn } from "../../core/guard/resolve.ts";
import type { ProjectCaller } from "../../core/service/index.ts";

export function wholeTable({ context, caller }: ProjectCaller, parts: [schema: string, table: string]): TablePlace {
  const place = readablePlace({ context, caller }, parts);
  requireKind(place, "table");
  if (!effectivePolicyFor(caller, context.project, place.schema, [place.name])) return place as TablePlace;
  throw denied(`A policy restricts what you see of "${fullName(place)}", and its files would tell of the rest.`);
}

export function tableOfTarget(context: ProjectContext, target: string): TablePlace {
  const schema = context.project.schemas.values().find(({ id }) => target.startsWith(`${id}.`));
  const place = schema && placeIn(context, schema, target.slice(target.indexOf(".") + 1));
  if (place?.relation?.kind === "table") return place as TablePlace;
  throw new LakehouseError("TABLE_NOT_FOUND", "The table has been dropped or renamed.");
}
