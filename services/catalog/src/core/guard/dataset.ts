/** What the guard reads in place of a mount's view. Pure. */
import { datasetView } from "@lakehouse/plans";
import type { DatasetFormat } from "@lakehouse/proto/v1";
import type { CsvOptions } from "@lakehouse/remotes";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { type Column, nullRow, quoteName } from "@lakehouse/sql";
import { denied, mayRead } from "../governance/access.ts";
import { actorById } from "../governance/actors.ts";
import { mayUse, type RemoteRules, remoteOf, requireAnswering } from "../governance/remotes.ts";
import type { Expansion, Scope } from "./expansion.ts";
import { fullName, type Place } from "./resolve.ts";

/** As its view's definition keeps it. */
export interface StoredDataset {
  origin: string;
  format: DatasetFormat;
  csv?: CsvOptions;
}

export interface ReadDataset {
  remote: RemoteRules;
  namespace: string;
  dataset: StoredDataset & { name: string; columns: Column[] };
  label: string;
}

/** Gives the name of its CTE. A mount reads with its owner's grant on the remote, and only while that lasts. */
export function expandDataset(
  expansion: Expansion,
  place: Place,
  stored: StoredDataset & { columns: Column[] },
  { reader, inPolicy, at }: Scope,
): string {
  const { context, datasets } = expansion;
  const { schema } = place;
  const name = fullName(place);
  if (at) throw new LakehouseError("VERSION_NOT_FOUND", `"${name}" is mounted, so Lakehouse has no history of it.`);
  if (expansion.usesNullRows) return expansion.hoist(nullRow(stored.columns));

  const remote = remoteOf(context.project, schema);
  const owner = actorById(context.governance, schema.ownerId);
  if (!remote || !owner || !mayUse(owner, remote)) {
    throw denied(
      `The mount "${schema.name}" can't be read: its remote was removed, or its owner has no grant on it.`,
      "An administrator can grant the remote to the mount's owner.",
    );
  }
  requireAnswering(remote);
  // Each mention has a view of its own, so that the text can be checked against their count.
  const index = datasets.length;
  const label = mayRead(reader, schema, place.name) && !inPolicy ? name : "";
  datasets.push({ remote, namespace: schema.mount?.namespace ?? "", dataset: { ...stored, name }, label });
  return expansion.hoist(`FROM ${quoteName(...datasetView(index))}`);
}
