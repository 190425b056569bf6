import { MaskKind, type TagPolicy } from "@lakehouse/proto/v1";
import { lake, useAll } from "../../api/index.ts";
import { maskKinds } from "../../catalog/kinds.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { itemsIn, useForm } from "../../ui/form.ts";
import { enumName } from "../../ui/format.ts";
import { Badge, Empty, FormDialog, SelectField, TextArea, TextField } from "../../ui/index.ts";
import { Add, End, ListScreen, Open, tell } from "../parts/index.ts";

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
          <End
            verb="Delete"
            what={`the policy of ${policy.tag}`}
            onConfirm={() => lake.policies.deleteTagPolicy({ project, tag: policy.tag })}
          >
            Readers will see what it hides now. The tags stay.
          </End>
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

function EditTagPolicy({ policy }: { policy?: TagPolicy }) {
  const { project } = useWorkspace();
  const [{ tag, filter, kind, expression, exempt }, field] = useForm({
    tag: policy?.tag ?? "",
    filter: policy?.filter ?? "",
    kind: (policy ? (policy.mask?.kind ?? MaskKind.UNSPECIFIED) : MaskKind.BLANK) as MaskKind,
    expression: policy?.mask?.expression ?? "",
    exempt: policy?.exemptGroups.join(", ") ?? "",
  });
  const computed = kind === MaskKind.EXPRESSION;
  async function save(): Promise<void> {
    const mask = kind ? { kind, expression: computed ? expression : "" } : undefined;
    const request = { project, tag: tag.trim(), filter: filter.trim(), mask, exemptGroups: itemsIn(exempt) };
    tell(`Saved the policy of ${tag}.`, (await lake.policies.setTagPolicy(request)).warnings);
  }
  return (
    <FormDialog title={policy ? `Policy of ${tag}` : "New tag policy"} verb="Save" onSubmit={save}>
      {!policy && <TextField label="Tag" hint="A policy that it already has is replaced." required {...field("tag")} />}
      <SelectField<MaskKind>
        label="Mask"
        hint="For each column that has the tag."
        options={[[MaskKind.UNSPECIFIED, "None"], ...maskKinds]}
        {...field("kind")}
      />
      {computed && (
        <TextArea label="Expression" hint="@value stands for the column." required {...field("expression")} />
      )}
      <TextArea
        label="Row filter"
        hint="For each table or schema that has the tag. @me, @user_id and @groups stand for the reader."
        {...field("filter")}
      />
      <TextField label="Exempt groups" hint="Separated by commas." {...field("exempt")} />
    </FormDialog>
  );
}
