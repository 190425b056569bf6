/** Decides and audits holds. They live in the ledger, beside the floors, where only maintenance writes. */
import { create } from "@bufbuild/protobuf";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { listPins, type Pin } from "@lakehouse/ducklake/pins";
import { storedTables } from "@lakehouse/ducklake/stored-tables";
import type { UpkeepService } from "@lakehouse/proto/lakehouse/internal/v1/upkeep_pb";
import {
  CreateHoldRequestSchema,
  ListHoldsRequestSchema,
  ReleaseHoldRequestSchema,
} from "@lakehouse/proto/lakehouse/v1/upkeep_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql/quote";
import type { Catalog } from "../catalog.ts";
import { oversees, owns } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { changeProject, inProject } from "../governance/requests.ts";
import type { SchemaRules } from "../governance/state.ts";
import { requireKept, versionMissing } from "../guard/floors.ts";
import type { Lake } from "../guard/lake.ts";
import { fullName, type Place, pastTable, placeIn } from "../guard/resolve.ts";
import { existingRelation, managedSchema } from "../projects/managed.ts";

type Hold = Pin & { schema: SchemaRules; table: string };

export function holdHandlers(
  catalog: Catalog,
): Pick<Handlers<typeof UpkeepService>, "allowHold" | "allowRelease" | "describeHolds"> {
  const { ledger } = catalog;

  async function holdsIn({ project }: Lake): Promise<Hold[]> {
    const tables = new Map((await storedTables(ledger, project.name)).map((table) => [table.id, table]));
    return (tables.size > 0 ? await listPins(ledger, project.name) : []).flatMap((pin) => {
      const table = pin.kind === "hold" && tables.get(Number(pin.tableId));
      const schema = table && project.schemas.values().find(({ lakeIds }) => lakeIds.includes(table.schemaId));
      return table && schema ? { ...pin, schema, table: table.name } : [];
    });
  }

  const holdsNamed = async (lake: Lake, place: Place, name: string): Promise<Hold[]> =>
    (await holdsIn(lake)).filter((it) => it.schema === place.schema && it.table === place.name && it.name === name);

  return {
    allowHold({ request = create(CreateHoldRequestSchema) }, call) {
      const act = { action: "lakehouse.hold.create", project: request.project, target: targetOf(request) };
      return changeProject(catalog, call, act, async (changing) => {
        const { lake, caller } = changing;
        const schema = managedSchema(changing, request.schema, "owner or administrator");
        const name = validLabel("hold", request.name);
        const given = request.version;
        const place = given === undefined ? existingRelation(changing, schema, request.table) : undefined;
        const named = place ?? placeIn(lake, schema, request.table);
        const version = given ?? BigInt((await catalog.newestSnapshot(lake.project.name)).id);
        const tableId = await tableAt(lake, named, given);
        if ((await holdsNamed(lake, named, name)).length > 0)
          throw new LakehouseError("ALREADY_EXISTS", `"${fullName(named)}" already has a hold named "${name}".`);
        changing.act.details = { name, version: Number(version) };
        const hold = { schema: schema.name, table: named.name, name, version, creator: caller.name };
        return { project: lake.project.name, tableId: BigInt(tableId), hold };
      });
    },

    allowRelease({ request = create(ReleaseHoldRequestSchema) }, call) {
      const name = request.name.toLowerCase();
      const act = { action: "lakehouse.hold.release", project: request.project, target: targetOf(request) };
      return changeProject(catalog, call, { ...act, details: { name } }, async (changing) => {
        const schema = managedSchema(changing, request.schema, "owner or administrator");
        const place = placeIn(changing.lake, schema, request.table);
        const holds = await holdsNamed(changing.lake, place, name);
        if (holds.length > 0) return { pinIds: holds.map(({ id }) => id) };
        throw new LakehouseError("NOT_FOUND", `"${fullName(place)}" has no hold named "${name}".`, {
          hint: "`lakehouse hold list` lists the holds.",
        });
      });
    },

    async describeHolds({ request = create(ListHoldsRequestSchema) }, call) {
      const { lake, caller } = await inProject(catalog, call, request.project);
      const visible = (await holdsIn(lake)).filter(({ schema }) => oversees(caller) || owns(caller, schema));
      const page = pageByKey(
        request,
        visible,
        ({ schema, table, name, id }) => `${schema.name} ${table} ${name} ${id}`,
      );
      const holds = page.items.map(({ schema, table, name, snapshotId, creator, createdAt }) => ({
        ...{ schema: schema.name, table, name, creator },
        ...{ version: BigInt(snapshotId), createTime: timestampFromDate(createdAt) },
      }));
      return { page: { holds, nextPageToken: page.nextPageToken } };
    },
  };
}

const targetOf = ({ schema, table }: { schema: string; table: string }): string => foldName(`${schema}.${table}`);

/** The table that reading the name would give: at a version, or else now. */
async function tableAt(lake: Lake, place: Place, version: bigint | undefined): Promise<number> {
  if (place.relation?.kind === "view")
    throw new LakehouseError("INVALID_REQUEST", `"${fullName(place)}" is a view. Hold the tables that it reads.`);
  if (version === undefined && place.relation) return place.relation.id;
  const snapshot = Number.isSafeInteger(Number(version)) ? await lake.past.byId(Number(version)) : undefined;
  if (!snapshot)
    throw new LakehouseError("VERSION_NOT_FOUND", `There is no version ${version}, or it is no longer kept.`);
  const past = await pastTable(lake, place, snapshot);
  if (!past) throw await versionMissing(lake, place, snapshot);
  await requireKept(lake, place, past.then.id, snapshot);
  return past.then.id;
}
