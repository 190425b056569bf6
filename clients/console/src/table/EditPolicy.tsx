import { MaskKind, type Policy } from "@lakehouse/proto/v1";
import { foldName } from "@lakehouse/sql";
import { lake } from "../api/index.ts";
import { maskKinds } from "../catalog/kinds.ts";
import { itemsIn, useForm } from "../ui/form.ts";
import { FormDialog, Input, Lines, Notice, Select, TextArea, TextField } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

export function EditPolicy({ table, place, policies }: Subject & { policies: Policy[] }) {
  const [policy] = policies;
  const [{ filter, masks, exempt }, field] = useForm({
    filter: policy?.filter ?? "",
    masks: (policy?.masks ?? []).map(({ column, kind, expression }) => ({ column, kind, expression })),
    exempt: policy?.exemptGroups.join(", ") ?? "",
  });
  const unmasked = table.columns
    .map(({ name }) => name)
    .filter((name) => !masks.some(({ column }) => foldName(column) === foldName(name)));
  const blank = { column: unmasked[0] ?? "", kind: MaskKind.BLANK as MaskKind, expression: "" };
  const save = () => lake.policies.setPolicy({ ...place, filter: filter.trim(), masks, exemptGroups: itemsIn(exempt) });

  return (
    <FormDialog title={`Policy of ${table.name}`} verb="Save" wide onSubmit={save}>
      {policies.length > 1 && (
        <Notice tone="warning">Saving replaces all {policies.length} of its policies with this one.</Notice>
      )}
      <TextArea
        label="Row filter"
        hint="A condition that a row must meet. @me, @user_id and @groups stand for the reader."
        {...field("filter")}
      />
      <Lines legend="Masks" noun="mask" blank={blank} full={unmasked.length === 0} {...field("masks")}>
        {(part, mask, change) => (
          <>
            <Select options={[mask.column, ...unmasked]} {...part("column", "Column")} />
            <Select<MaskKind>
              options={maskKinds}
              {...part("kind", "Kind")}
              onChange={(kind) => change({ kind, expression: "" })}
            />
            {mask.kind === MaskKind.EXPRESSION && <Input required {...part("expression", "Expression")} />}
          </>
        )}
      </Lines>
      <TextField label="Exempt groups" hint="Separated by commas. Their members see everything." {...field("exempt")} />
    </FormDialog>
  );
}
