/** Plans the export of a shared table, as one recipient gets it. The sharing service names the recipient, and no more. */
import { exportPrefix } from "@lakehouse/plans";
import type { ExportWork } from "@lakehouse/proto/internal";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { denied } from "../../core/governance/access.ts";
import { impersonate } from "../../core/identity/impersonation.ts";
import type { WorkKind } from "../../core/service/index.ts";
import { queryFor, recipientById, servedPlace, shareOf } from "./offers.ts";
import { audited, type Recipient } from "./records.ts";
import { selectAll } from "./shared-query.ts";
import { grantedTo, type SharedPlace } from "./standing.ts";

export const exportWork: WorkKind<ExportWork> = (work, { statementId, attempt }, { database }) => {
  let recipient: Recipient;
  let place: SharedPlace;
  return {
    known: { action: "lakehouse.statement.export", sql: selectAll(work.schema, work.table), details: {} },
    async authenticate(_, call) {
      if (call.service !== "sharing") throw denied("Only the sharing service may ask for this.");
      recipient = await recipientById(database, work.recipientId);
      // `auditor` lets the planner find the project for the recipient, without granting any read in it.
      return { ...impersonate({ ...audited(recipient), groups: [] }), auditor: true };
    },
    prepare: (_, facts) => ({
      async withGrants(context) {
        const share = await shareOf(database, recipient);
        facts.details = { share: share.name, ahead: work.ahead };
        place = await servedPlace(database, context, share, work);
        return grantedTo(context, recipient, place);
      },
      async decide({ expansion }) {
        const { sql, columns, tableIds, policyKey } = await queryFor(expansion, recipient, place);
        // Recipients with the same policy key share this export, so the policy must still match that key.
        if (policyKey !== work.policyKey) throw new LakehouseError("CONFLICT", "The table or its policy has changed.");
        const prefix = exportPrefix(tableIds, statementId, attempt);
        const value = { sql, columns, prefix, fileBytes: work.fileBytes, tableIds: tableIds.map(BigInt) };
        return { read: { case: "export", value }, warnings: [] };
      },
    }),
  };
};
