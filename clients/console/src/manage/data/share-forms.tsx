import { MaskKind, type SharedTable } from "@lakehouse/proto/v1";
import { lake } from "../../api/index.ts";
import { lifetimeRule, placeIn, secondsIn, tableRule, useForm } from "../../ui/form.ts";
import { FormDialog, Input, Lines, Select, TextArea, TextField } from "../../ui/index.ts";
import { ShownOnce, tell } from "../parts/index.ts";

export type ShareName = Record<"project" | "share", string>;

const maskKinds = [
  [MaskKind.BLANK, "Blank"],
  [MaskKind.DIGEST, "Digest"],
  [MaskKind.EXPRESSION, "Expression"],
] as const;

export function ShareTable({ place, shared }: { place: ShareName; shared?: SharedTable }) {
  const policies = shared?.policies ?? [];
  const filters = policies.flatMap(({ filter }) => filter || []);
  const [{ name, filter, masks }, field] = useForm({
    name: shared ? `${shared.schema}.${shared.table}` : "",
    filter: filters.map((each) => (filters.length > 1 ? `(${each})` : each)).join(" AND "),
    masks: policies.flatMap(({ masks }) => masks.map(({ column, kind, expression }) => ({ column, kind, expression }))),
  });
  async function save(): Promise<void> {
    const sent = masks.map((mask) => (mask.kind === MaskKind.EXPRESSION ? mask : { ...mask, expression: "" }));
    const { warnings } = await lake.shares.setSharedTable({
      ...place,
      ...placeIn(name),
      filter: filter.trim(),
      masks: sent,
    });
    tell(`Shared ${name}.`, warnings);
  }
  return (
    <FormDialog title={shared ? `${name} in ${place.share}` : "Add a table"} verb="Save" wide onSubmit={save}>
      {!shared && <TextField label="Table" {...tableRule} {...field("name")} />}
      <TextArea
        label="Row filter"
        hint="A condition that a row must meet. @me stands for the recipient's label."
        {...field("filter")}
      />
      <Lines
        legend="Masks"
        noun="mask"
        blank={{ column: "", kind: MaskKind.BLANK as MaskKind, expression: "" }}
        {...field("masks")}
      >
        {(part, { kind }) => (
          <>
            <Input placeholder="Column" required {...part("column", "Column")} />
            <Select<MaskKind> options={maskKinds} {...part("kind", "Kind")} />
            {kind === MaskKind.EXPRESSION && <Input required {...part("expression", "Expression")} />}
          </>
        )}
      </Lines>
    </FormDialog>
  );
}

/** For a new recipient or, with the label `rotated`, in place of the one that they have. */
export function IssueProfile({ place, rotated }: { place: ShareName; rotated?: string }) {
  const [{ label, days }, field] = useForm({ label: rotated ?? "", days: "" });
  const issue = rotated ? lake.shares.rotateRecipient : lake.shares.createRecipient;
  const make = async () => (await issue({ ...place, label: label.trim(), lifetimeSeconds: secondsIn(days) })).profile;
  return (
    <ShownOnce
      title={rotated ? `New token for ${label}` : "Add a recipient"}
      verb={rotated ? "Rotate" : "Add"}
      what="the profile file"
      fileName={`${place.share}.share`}
      make={make}
    >
      {rotated ? (
        <p>Their present token stops working at once.</p>
      ) : (
        <TextField label="Label" hint="Who they are." required {...field("label")} />
      )}
      <TextField {...lifetimeRule} {...field("days")} />
    </ShownOnce>
  );
}
