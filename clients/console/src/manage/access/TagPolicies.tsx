import { MaskKind, type TagPolicy } from "@lakehouse/proto/v1";
import { findItem, lake, useAll } from "../../api/index.ts";
import { CheckImpact, toastImpact } from "../../catalog/Impact.tsx";
import { maskKinds } from "../../catalog/kinds.ts";
import { maskText } from "../../catalog/policies.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn } from "../../ui/form.ts";
import { enumName } from "../../ui/format.ts";
import { Badge, ConfirmButton, EditDialog, Empty, SelectField, TextArea, TextField, useEdit } from "../../ui/index.ts";
import { Add, ListScreen, Open } from "../parts/index.ts";

export function TagPolicies() {
  const { project } = useWorkspace();
  const { data: tags = [] } = useAll("tags", lake.policies.listTags, { project });
  const placesOf = (tag: string) =>
    tags
      .filter((each) => each.tag === tag)
      .map(({ schema, table, column }) => [schema, table, column].filter(Boolean).join("."));
  return (
    <ListScreen
      title="Tag policies"
      description="One rule for everything that has a tag. Owners set tags on a table's page."
      button={<Add dialog={<EditTagPolicy />}>New tag policy</Add>}
      load={useAll("tag policies", lake.policies.listTagPolicies, { project })}
      rowKey={({ tag }) => tag}
      columns={{
        tag: ({ tag }) => <Badge>{tag}</Badge>,
        "row filter": ({ filter }) => <code>{filter}</code>,
        mask: ({ mask }) => (mask?.expression ? <code>{mask.expression}</code> : mask && enumName(MaskKind, mask.kind)),
        "exempt groups": ({ exemptGroups }) => exemptGroups.join(", "),
        tagged: ({ tag }) => summary(placesOf(tag)),
      }}
      actions={(policy) => (
        <>
          <Open dialog={<EditTagPolicy policy={policy} />}>Edit</Open>
          <ConfirmButton
            verb="Delete"
            what={`the policy of ${policy.tag}`}
            dependentsOf={{ kind: "tag policy", name: policy.tag, project }}
            onConfirm={() => lake.policies.deleteTagPolicy({ project, tag: policy.tag, ifVersion: policy.version })}
          >
            Readers will see what it hides now. The tags stay.
          </ConfirmButton>
        </>
      )}
      empty={<Empty title="No tag policies yet">Mask every column that is tagged pii, for example.</Empty>}
    />
  );
}

function summary(places: string[]) {
  if (places.length === 0) return <span className="muted">Nothing yet</span>;
  return places.slice(0, 3).join(", ") + (places.length > 3 ? ` and ${places.length - 3} more` : "");
}

type Typed = Record<"tag" | "filter" | "expression" | "exempt", string> & { kind: MaskKind };

function policyOf({ tag, filter, kind, expression, exempt }: Typed) {
  const mask = kind ? { kind, expression: kind === MaskKind.EXPRESSION ? expression : "" } : undefined;
  return { tag: tag.trim(), filter: filter.trim(), mask, exemptGroups: itemsIn(exempt) };
}

function EditTagPolicy({ policy }: { policy?: TagPolicy }) {
  const { project } = useWorkspace();
  const { values, field, edit } = useEdit({
    saved: policy,
    read: () => findItem(lake.policies.listTagPolicies, { project }, ({ tag }) => tag === policy?.tag),
    taken: "That tag has a policy already. Edit it in the list.",
    valuesOf: (saved) => ({
      tag: saved?.tag ?? "",
      filter: saved?.filter ?? "",
      kind: (saved ? (saved.mask?.kind ?? MaskKind.UNSPECIFIED) : MaskKind.BLANK) as MaskKind,
      expression: saved?.mask?.expression ?? "",
      exempt: saved?.exemptGroups.join(", ") ?? "",
    }),
    describe: ({ filter, kind, expression, exempt }) => ({
      Mask: kind ? maskText({ column: "", kind, expression }) : "",
      "Row filter": filter,
      "Exempt groups": exempt,
    }),
    async save(typed, { ifVersion }) {
      const request = { project, ...policyOf(typed), ifVersion };
      toastImpact(`Saved the policy of ${request.tag}.`, await lake.policies.setTagPolicy(request));
    },
  });
  return (
    <EditDialog title={policy ? `Policy of ${policy.tag}` : "New tag policy"} edit={edit}>
      {!policy && <TextField label="Tag" required {...field("tag")} />}
      <SelectField<MaskKind>
        label="Mask"
        hint="For each column that has the tag."
        options={[[MaskKind.UNSPECIFIED, "None"], ...maskKinds]}
        {...field("kind")}
      />
      {values.kind === MaskKind.EXPRESSION && (
        <TextArea label="Expression" hint="@value stands for the column." required {...field("expression")} />
      )}
      <TextArea
        label="Row filter"
        hint="For each table or schema that has the tag. @me, @user_id and @groups stand for the reader."
        {...field("filter")}
      />
      <TextField label="Exempt groups" hint="Separated by commas." {...field("exempt")} />
      <CheckImpact
        values={values}
        dryRun={async (call) => [
          await lake.policies.setTagPolicy({ project, ...policyOf(values), dryRun: true }, call),
        ]}
      />
    </EditDialog>
  );
}
