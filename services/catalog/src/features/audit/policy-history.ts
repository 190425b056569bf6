/** Every policy, tag and tag policy that has been in force. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import type { ListPolicyHistoryRequest, PolicyPeriodSchema } from "@lakehouse/proto/v1";
import { foldName } from "@lakehouse/sql";
import { maskMessage } from "../../core/management/policy-messages.ts";
import type { Catalog } from "../../core/service/index.ts";
import { type Held, readHistory } from "./history.ts";

type Message = MessageInitShape<typeof PolicyPeriodSchema>;
type Rule = Held<"policies" | "tags">;

const sources = ["schemas", "groups", "policies", "tags", "tag_policies", "shares", "shared_tables"] as const;

/** Newest first. */
export async function policyHistory(
  { database, commits }: Catalog,
  project: string,
  request: ListPolicyHistoryRequest,
): Promise<{ id: number; period: Message }[]> {
  await commits.apply(project);
  const history = await readHistory(database, sources, { start: 0, end: Date.now() + 60_000 });
  const schema = foldName(request.schema);
  const table = foldName(request.table);
  const schemas = history.schemas.filter((each) => each.project === project);
  const wanted = new Set(schemas.filter(({ name }) => !schema || name === schema).map(({ id }) => id));
  const bears = (rule: Rule): boolean =>
    wanted.has(rule.schema_id) && (!table || ["", table].includes(rule.table_name));
  const schemaOf = (rule: Rule): string => schemas.findLast(({ id }) => id === rule.schema_id)?.name ?? "";
  const targetOf = (rule: Rule): string => [schemaOf(rule), rule.table_name].filter(Boolean).join(".");
  const groupNames = (ids: string[]): string[] =>
    ids.flatMap((id) => history.groups.find((group) => group.id === id)?.name ?? []);
  const entry = (held: Held<"policies" | "tags" | "tag_policies">, target: string, rule: Message["rule"]) => ({
    id: held.position,
    period: {
      startTime: timestampFromMs(held.start),
      endTime: Number.isFinite(held.end) ? timestampFromMs(held.end) : undefined,
      setBy: held.startedBy,
      endedBy: held.endedBy,
      target,
      rule,
    },
  });

  const tags = history.tags.filter(bears);
  return [
    ...history.policies.filter(bears).map((held) => {
      const { filter, masks, exemptGroupIds } = held.policy;
      const value = { filter, masks: masks.map(maskMessage), exemptGroups: groupNames(exemptGroupIds) };
      return entry(held, targetOf(held), { case: "policy", value });
    }),
    ...history.shared_tables.filter(bears).map((held) => {
      const share = history.shares.find(({ id }) => id === held.share_id)?.name;
      const { filter, masks } = held.policy;
      const value = { filter, masks: masks.map(maskMessage) };
      return entry(held, `${targetOf(held)} in the share ${share}`, { case: "policy", value });
    }),
    ...tags.map((held) =>
      entry(held, targetOf(held), {
        case: "tag",
        value: { schema: schemaOf(held), table: held.table_name, column: held.column_name, tag: held.tag },
      }),
    ),
    ...history.tag_policies
      .filter((held) => held.project === project && (!(schema || table) || tags.some(({ tag }) => tag === held.tag)))
      .map((held) => {
        const { filter, mask, exemptGroupIds } = held.policy;
        return entry(held, held.tag, {
          case: "tagPolicy",
          value: { tag: held.tag, filter, mask: mask && maskMessage(mask), exemptGroups: groupNames(exemptGroupIds) },
        });
      }),
  ].sort((a, b) => b.id - a.id);
}
