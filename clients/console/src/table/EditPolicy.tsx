import { type GetPolicyResponse, MaskKind } from "@lakehouse/proto/v1";
import { foldName } from "@lakehouse/sql";
import { lake } from "../api/index.ts";
import { CheckImpact, toastImpact } from "../catalog/Impact.tsx";
import { maskKinds } from "../catalog/kinds.ts";
import { describePolicy, policyValuesOf } from "../catalog/policies.ts";
import { itemsIn } from "../ui/form.ts";
import { EditDialog, Input, Lines, Notice, Select, TextArea, TextField, useEdit } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

export function EditPolicy({ table, place, saved }: Subject & { saved: GetPolicyResponse }) {
  const requestOf = ({ filter, masks, exempt }: ReturnType<typeof policyValuesOf>) => ({
    ...place,
    filter: filter.trim(),
    masks,
    exemptGroups: itemsIn(exempt),
  });
  const { values, field, edit } = useEdit({
    saved,
    read: () => lake.policies.getPolicy(place),
    valuesOf: (found) => policyValuesOf(found?.policies),
    describe: describePolicy,
    async save(typed, { ifVersion }) {
      toastImpact(
        `Saved the policy of ${table.name}.`,
        await lake.policies.setPolicy({ ...requestOf(typed), ifVersion }),
      );
    },
  });
  const { masks } = values;
  const { policies } = saved;
  const labelOf = (column: string) =>
    table.columns.some(({ name }) => foldName(name) === foldName(column))
      ? column
      : `${column} (waits for such a column)`;
  const unmasked = table.columns
    .map(({ name }) => name)
    .filter((name) => !masks.some(({ column }) => foldName(column) === foldName(name)));
  const blank = { column: unmasked[0] ?? "", kind: MaskKind.BLANK as MaskKind, expression: "" };

  return (
    <EditDialog title={`Policy of ${table.name}`} wide edit={edit}>
      {policies.length > 1 && (
        <Notice tone="warning">
          Saving replaces all {policies.length} of its policies with this one, which joins them.
        </Notice>
      )}
      <TextArea
        label="Row filter"
        hint="A condition that a row must meet. @me, @user_id and @groups stand for the reader."
        {...field("filter")}
      />
      <Lines legend="Masks" noun="mask" blank={blank} full={unmasked.length === 0} {...field("masks")}>
        {(part, mask, change) => (
          <>
            <Select options={[[mask.column, labelOf(mask.column)], ...unmasked]} {...part("column", "Column")} />
            <Select<MaskKind>
              options={maskKinds}
              {...part("kind", "Kind")}
              onChange={(kind) => change({ kind, expression: "" })}
            />
            {mask.kind === MaskKind.EXPRESSION && <Input required {...part("expression", "Expression")} />}
          </>
        )}
      </Lines>
      <TextField
        label="Exempt groups"
        hint="Separated by commas. This policy doesn't restrict their members, but a tag's policy still may."
        {...field("exempt")}
      />
      <CheckImpact
        values={values}
        dryRun={async (call) => [await lake.policies.setPolicy({ ...requestOf(values), dryRun: true }, call)]}
      />
    </EditDialog>
  );
}
