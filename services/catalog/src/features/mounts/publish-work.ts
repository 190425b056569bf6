/** Plans the copy of a table into an Iceberg catalog. */
import { CopyChoice, type PublishIcebergRequest } from "@lakehouse/proto/v1";
import { enumWord } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { quoteName } from "@lakehouse/sql";
import type { Asker } from "../../core/decide/decision.ts";
import { readablePlace, requireKind, type TablePlace } from "../../core/decide/targets.ts";
import { denied, mayShare, owns, requireWritingToken } from "../../core/governance/access.ts";
import { validName } from "../../core/governance/names.ts";
import { findRemote, mayUse, requireAnswering, validNamespace } from "../../core/governance/remotes.ts";
import { fullName } from "../../core/guard/resolve.ts";
import { accessTo } from "../../core/planning/remote-access.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { choiceNeeded, rulesOn } from "../publishing/choice.ts";
import { copyQuery } from "../publishing/copy-query.ts";

export const icebergWork: WorkKind<PublishIcebergRequest> = (request, _, catalog) => {
  const { namespace, replace } = request;
  const table = (request.name || request.table).toLowerCase();
  const copy = enumWord(CopyChoice, request.copy) ?? null;
  return {
    known: {
      action: "lakehouse.iceberg.publish",
      sql: `FROM ${quoteName(request.schema, request.table)}`,
      details: { catalog: request.remote.toLowerCase(), namespace, table, replace, copy },
    },
    unlimited: true,
    prepare: () => ({
      async decide(asker) {
        const { context, caller, expansion } = asker;
        const place = ownTable(asker, [request.schema, request.table]);
        const remote = findRemote(context.project, caller, request.remote);
        if (!remote.iceberg || !validNamespace(namespace))
          throw new LakehouseError("INVALID_REQUEST", "Name a remote with an Iceberg catalog, and a namespace.");
        if (!mayUse(caller, remote, "write"))
          throw denied(
            `You may not publish to the remote "${remote.name}".`,
            "An administrator can grant write on it.",
          );
        if (!copy && rulesOn(context.project, place).length > 0) throw choiceNeeded(place);
        requireAnswering(remote);
        const { text: sql, columns } = await copyQuery(expansion, place, copy);
        const access = await accessTo(catalog, context.governance, remote);
        const value = { sql, columns, remote: access, namespace, table: validName("table", table), replace };
        return { read: { case: "icebergCopy", value }, warnings: [] };
      },
    }),
  };
};

function ownTable({ context, caller }: Asker, parts: string[]): TablePlace {
  requireWritingToken(caller);
  const place = readablePlace({ context, caller }, parts);
  if (!owns(caller, place.schema)) throw denied(`Only the owner of "${fullName(place)}" may publish it.`);
  if (!mayShare(caller, context.project))
    throw denied(
      `You may not publish from the project "${context.project.name}".`,
      "An administrator can grant share.",
    );
  requireKind(place, "table");
  return place as TablePlace;
}
