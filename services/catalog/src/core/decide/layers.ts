/** What a layer's rules allow: raw is append-only, and a new table's name must fit. Pure. */

import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied, owns } from "../governance/access.ts";
import { isRaw } from "../governance/layout.ts";
import type { ProjectRules } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import { fullName, type Place } from "../guard/resolve.ts";
import type { Asker } from "./decision.ts";

/** The only things that may be done to a raw table. A removal is of one load, or of the whole table. */
export type RawAct = "load" | "removal" | "comment" | "arrangement";

export const loadColumns = { id: "_load_id", time: "_loaded_ts" };

const placeholder = /<[a-z]+>/g;
const scratchSuffix = /__dbt_(tmp|backup)\w*$/;
const longestWithRoom = 64 - "__dbt_backup".length;

/** dbt builds a table under one of these names, and then swaps it in. */
export const isScratchName = (name: string): boolean => scratchSuffix.test(name);

export function refuseOnRaw({ context, caller, rawAct }: Asker, place: Place): void {
  if (!isRaw(context.project, place.schema.name)) return;
  if (!rawAct) {
    throw denied(
      `The layer "${place.schema.name}" is append-only: only loads that passed the gate write to it.`,
      "Load corrections as new rows, or write to a later layer. The owner can retract a load, or drop a table.",
    );
  }
  if (rawAct === "removal" && !owns(caller, place.schema))
    throw denied(`Only the owner of the layer "${place.schema.name}" may remove rows of "${fullName(place)}".`);
}

/** Its tables would otherwise become raw without having passed the gate, or stop being append-only. */
export function refuseRenameAcrossRaw(project: ProjectRules, from: string, to: string): void {
  if (isRaw(project, from) === isRaw(project, to)) return;
  throw denied(
    "A schema can't be renamed into or out of the raw layer, which is append-only.",
    "An administrator can rename the layer, with `renamedFrom` in the project's file.",
  );
}

export function isValidPattern(pattern: string): boolean {
  return /^[a-z0-9_]{0,64}$/.test(pattern.replace(placeholder, "x")) && pattern.split(placeholder).length <= 5;
}

/** For a name that nothing in the schema has yet. */
export function checkLayerName({ project, shape }: ProjectContext, { schema, name }: Place): void {
  const { layers, uniqueNames } = project.layout;
  const layer = layers.find((each) => each.name === schema.name);
  if (!layer) return;
  const base = name.replace(scratchSuffix, "");
  const refuse = (problem: string, nearest: string): LakehouseError =>
    new LakehouseError("INVALID_NAME", `"${name}" can't name a table in the layer "${layer.name}": ${problem}.`, {
      hint: `Try "${nearest}".`,
    });
  if (layer.pattern && !fits(layer.pattern, base))
    throw refuse(`its names look like ${layer.pattern}`, nearestFitting(layer.pattern, base));
  if (!uniqueNames) return;
  if (base.length > longestWithRoom)
    throw refuse(`dbt's scratch names leave room for ${longestWithRoom} characters`, base.slice(0, longestWithRoom));
  if (layers.some((other) => other !== layer && shape.schemas.get(other.name)?.relations.has(name)))
    throw refuse("another layer has a table of that name", `${name}_${layer.name}`);
}

function fits(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.replace(placeholder, "[a-z0-9][a-z0-9_]*")}$`).test(name);
}

/** The name's words fill the placeholders: one each, and the last takes the rest. */
function nearestFitting(pattern: string, name: string): string {
  const [prefix = "", ...rest] = pattern.split(placeholder);
  const words = (name.startsWith(prefix) ? name.slice(prefix.length) : name).split("_").filter(Boolean);
  let open = rest.length;
  return pattern.replace(placeholder, (label) => {
    open--;
    const taken = open === 0 ? words.splice(0) : words.splice(0, words.length > open ? 1 : 0);
    return taken.join("_") || label.slice(1, -1);
  });
}
