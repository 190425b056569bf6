/** Policies as forms hold them and as screens name them. Pure. */
import { type Mask, MaskKind, type Policy } from "@lakehouse/proto/v1";
import { enumName } from "../ui/format.ts";

export type MaskLine = Pick<Mask, "column" | "kind" | "expression">;

export function maskText({ column, kind, expression }: MaskLine): string {
  const how = kind === MaskKind.EXPRESSION ? expression : enumName(MaskKind, kind);
  return column ? `${column}: ${how}` : how;
}

/** A rename can leave a table with several policies. This is one that hides no less than they do together. */
export function policyValuesOf(policies: Policy[] = []) {
  const filters = policies.flatMap(({ filter }) => filter || []);
  const exempt = policies[0]?.exemptGroups.filter((group) => policies.every((it) => it.exemptGroups.includes(group)));
  return {
    filter: filters.map((each) => (filters.length > 1 ? `(${each})` : each)).join(" AND "),
    masks: policies.flatMap(({ masks }) =>
      masks.map(({ column, kind, expression }): MaskLine => ({ column, kind, expression })),
    ),
    exempt: exempt?.join(", ") ?? "",
  };
}

export const describePolicy = ({ filter, masks, exempt }: ReturnType<typeof policyValuesOf>) => ({
  "Row filter": filter,
  Masks: masks.map(maskText).join(", "),
  "Exempt groups": exempt,
});
