import { escapeLiteral } from "@lakehouse/database";
import { oversees } from "../../core/governance/access.ts";
import { type SystemView, textColumns } from "../../core/service/index.ts";
import { listedSessions } from "./records.ts";

export const sessionsView: SystemView = {
  name: "sessions",
  columns: {
    ...textColumns("session_id principal protocol peer"),
    create_time: "TIMESTAMPTZ",
    idle_since: "TIMESTAMPTZ",
    transaction_state: "VARCHAR",
    holds_locks: "BOOLEAN",
  },
  rows: ({ context, caller }) =>
    `SELECT s.id AS session_id, name AS principal, protocol, nullif(peer, '') AS peer, s.created_at AS create_time,
       idle_since, transaction AS transaction_state, holds_locks
     FROM (${listedSessions(String(oversees(caller)), escapeLiteral(caller.id))}) AS s
       JOIN catalog.principals p ON p.id = principal_id WHERE project = ${escapeLiteral(context.project.name)}`,
};
