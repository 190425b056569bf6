/** Works out who could read a table, and when, from the history of governance. Pure. */

import { allowsReading } from "../../core/governance/access.ts";
import { type Held, type History, overlap, type Period } from "./history.ts";

export const accessSources = [
  "principals",
  "groups",
  "group_members",
  "schemas",
  "grants",
  "view_sources",
  "shares",
  "shared_tables",
  "recipients",
  "recipient_tokens",
] as const;

export type AccessHistory = History<(typeof accessSources)[number]>;

export interface Access extends Period {
  principal: string;
  reason: string;
}

/** A period in which a principal, a group or a share had read access. */
type Right = Period & { holderId: string | null; reason: string };

/** `history.schemas` must be of one project. Adjacent periods with the same principal and reason are merged. */
export function pastAccess(history: AccessHistory, schema: string, table: string, within: Period): Access[] {
  const rights = history.schemas
    .filter(({ name }) => name === schema)
    .flatMap((each) => rightsOn(history, each, table, within, []));
  const access = rights
    .flatMap((right) => [...exercisedBy(history, right), ...receivedBy(history, right)])
    .sort((a, b) => a.start - b.start);
  const joined: Access[] = [];
  for (const period of access) {
    const earlier = joined.findLast(
      ({ principal, reason, end }) => principal === period.principal && reason === period.reason && end >= period.start,
    );
    if (earlier) earlier.end = Math.max(earlier.end, period.end);
    else joined.push(period);
  }
  return joined;
}

function rightsOn(
  history: AccessHistory,
  schema: Held<"schemas">,
  table: string,
  within: Period,
  trail: string[],
): Right[] {
  const name = `${schema.name}.${table}`;
  const [period] = overlap(schema, within);
  if (!period || trail.includes(name)) return [];
  const granted = history.grants
    .filter((grant) => grant.schema_id === schema.id && ["", table].includes(grant.table_name))
    .filter((grant) => allowsReading(grant.privilege))
    .flatMap((grant) =>
      overlap(grant, period).map((time) => ({
        ...time,
        holderId: grant.grantee_id,
        reason: `${grant.privilege} on ${grant.table_name ? name : schema.name}`,
      })),
    );
  const shared = history.shared_tables
    .filter((each) => each.schema_id === schema.id && each.table_name === table)
    .flatMap((each) => {
      const reason = `the share ${history.shares.find(({ id }) => id === each.share_id)?.name} of ${name}`;
      return overlap(each, period).map((time) => ({ ...time, holderId: each.share_id, reason }));
    });
  // Whoever could read a view could also read this table through it, if both had the same owner.
  const throughViews = history.view_sources
    .filter(({ source }) => source === name)
    .flatMap((view) =>
      history.schemas
        .filter(({ id, owner_id }) => id === view.schema_id && owner_id !== null && owner_id === schema.owner_id)
        .flatMap((home) =>
          overlap(view, period)
            .flatMap((time) => rightsOn(history, home, view.table_name, time, [...trail, name]))
            .filter(
              ({ holderId, reason }) =>
                holderId !== schema.owner_id &&
                !granted.some((own) => own.holderId === holderId && own.reason === reason),
            )
            .map((right) => ({
              ...right,
              reason: `${right.reason}, through the view ${home.name}.${view.table_name}`,
            })),
        ),
    );
  return [
    { ...period, holderId: schema.owner_id, reason: `owner of ${schema.name}` },
    ...granted,
    ...shared,
    ...throughViews,
  ];
}

function exercisedBy({ principals, groups, group_members }: AccessHistory, right: Right): Access[] {
  const group = groups.find(({ id }) => id === right.holderId);
  const members = group
    ? group_members.filter(({ group_id }) => group_id === group.id)
    : [{ ...right, principal_id: right.holderId }];
  const reason = group ? `${right.reason}, as a member of group:${group.name}` : right.reason;
  return members.flatMap((member) =>
    principals
      .filter(({ id, disabled }) => id === member.principal_id && !disabled)
      .flatMap((principal) =>
        overlap(right, member, principal).map((time) => ({ ...time, principal: principal.name, reason })),
      ),
  );
}

function receivedBy({ recipients, recipient_tokens }: AccessHistory, right: Right): Access[] {
  return recipients
    .filter(({ share_id }) => share_id === right.holderId)
    .flatMap(({ id, folded_label }) =>
      recipient_tokens
        .filter(({ recipient_id, revoked_at }) => recipient_id === id && !revoked_at)
        .flatMap((token) => overlap(right, token, { start: 0, end: Date.parse(token.expires_at) }))
        .map((time) => ({ ...time, principal: `recipient:${folded_label}`, reason: right.reason })),
    );
}
