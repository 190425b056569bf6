import { MaskKind, type Recipient, type SharedTable } from "@lakehouse/proto/v1";
import { findItem, lake } from "../../api/index.ts";
import { describePolicy, policyValuesOf } from "../../catalog/policies.ts";
import { lifetimeRule, placeIn, secondsIn, tableRule, useForm } from "../../ui/form.ts";
import { EditDialog, Input, Lines, Select, TextArea, TextField, toast, useEdit } from "../../ui/index.ts";
import { ShownOnce } from "../parts/index.ts";

export type ShareName = Record<"project" | "share", string>;

const maskKinds = [
  [MaskKind.BLANK, "Blank"],
  [MaskKind.DIGEST, "Digest"],
  [MaskKind.EXPRESSION, "Expression"],
] as const;

export function ShareTable({ place, shared }: { place: ShareName; shared?: SharedTable }) {
  const isIt = ({ schema, table }: SharedTable) => schema === shared?.schema && table === shared.table;
  const { field, edit } = useEdit({
    saved: shared,
    read: () => findItem(lake.shares.listSharedTables, place, isIt),
    taken: "That table is already shared here. To change its filter or masks, edit it in the list.",
    valuesOf: (saved: SharedTable | undefined) => ({
      name: saved ? `${saved.schema}.${saved.table}` : "",
      ...policyValuesOf(saved?.policies),
    }),
    describe: describePolicy,
    async save({ name, filter, masks }, { ifVersion }) {
      const { warnings } = await lake.shares.setSharedTable({
        ...place,
        ...placeIn(name),
        filter: filter.trim(),
        masks: masks.map((mask) => (mask.kind === MaskKind.EXPRESSION ? mask : { ...mask, expression: "" })),
        ifVersion,
      });
      toast(`Shared ${name}.`, warnings);
    },
  });
  return (
    <EditDialog title={shared ? `${shared.schema}.${shared.table} in ${place.share}` : "Add a table"} wide edit={edit}>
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
    </EditDialog>
  );
}

/** For a new recipient or, with `rotated`, in place of the one that they have. */
export function IssueProfile({ place, rotated }: { place: ShareName; rotated?: Recipient }) {
  const presentDays = rotated && String(Number((rotated.lifetimeSeconds / secondsIn("1")).toFixed(3)));
  const [{ label, days }, field] = useForm({ label: rotated?.label ?? "", days: presentDays ?? "" });
  async function make(): Promise<string> {
    // With 0, a rotation keeps the lifetime.
    const request = { ...place, label: label.trim(), lifetimeSeconds: days === presentDays ? 0 : secondsIn(days) };
    const { profile } = await (rotated
      ? lake.shares.rotateRecipient({ ...request, ifVersion: rotated.version })
      : lake.shares.createRecipient(request));
    return profile;
  }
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
      <TextField
        {...lifetimeRule}
        {...(rotated && { placeholder: presentDays, min: 0, step: "any" })}
        {...field("days")}
      />
    </ShownOnce>
  );
}
