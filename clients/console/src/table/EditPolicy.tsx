import { MaskKind, type Policy } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { foldName } from "@lakehouse/sql";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { lake } from "../api/lake.ts";
import { Button } from "../ui/Button.tsx";
import { FormDialog } from "../ui/dialogs.tsx";
import { Input, Select, TextArea, TextField } from "../ui/fields.tsx";
import { Notice } from "../ui/states.tsx";
import type { Subject } from "./subject.ts";

const maskKinds = [
  [MaskKind.BLANK, "Blank: NULL"],
  [MaskKind.DIGEST, "Digest: hidden, but joinable"],
  [MaskKind.EXPRESSION, "An expression"],
] as const;

export function EditPolicy({ table, place, policies, onClose }: Subject & { policies: Policy[]; onClose(): void }) {
  const [policy] = policies;
  const [filter, setFilter] = useState(policy?.filter ?? "");
  const [masks, setMasks] = useState(
    (policy?.masks ?? []).map(({ column, kind, expression }) => ({ column, kind, expression })),
  );
  const [exempt, setExempt] = useState(policy?.exemptGroups.join(", ") ?? "");
  const unmasked = table.columns
    .map(({ name }) => name)
    .filter((name) => !masks.some(({ column }) => foldName(column) === foldName(name)));
  const exemptGroups = exempt.split(",").flatMap((group) => group.trim() || []);

  return (
    <FormDialog
      title={`Policy of ${table.name}`}
      verb="Save"
      wide
      onSubmit={() => lake.policies.setPolicy({ ...place, filter: filter.trim(), masks, exemptGroups })}
      onClose={onClose}
    >
      {policies.length > 1 && (
        <Notice tone="warning">Saving replaces all {policies.length} of its policies with this one.</Notice>
      )}
      <TextArea
        label="Row filter"
        hint="A condition that a row must meet. @me, @user_id and @groups stand for the reader."
        value={filter}
        onChange={setFilter}
      />
      <fieldset className="lines">
        <legend>Masks</legend>
        {[...masks.entries()].map(([position, mask]) => {
          const change = (changed: Partial<typeof mask>) => setMasks(masks.with(position, { ...mask, ...changed }));
          return (
            <div key={position} className="row">
              <Select
                aria-label={`Column of mask ${position + 1}`}
                options={[mask.column, ...unmasked]}
                value={mask.column}
                onChange={(column) => change({ column })}
              />
              <Select<MaskKind>
                aria-label={`Kind of mask ${position + 1}`}
                options={maskKinds}
                value={mask.kind}
                onChange={(kind) => change({ kind, expression: "" })}
              />
              {mask.kind === MaskKind.EXPRESSION && (
                <Input
                  aria-label={`Expression of mask ${position + 1}`}
                  required
                  value={mask.expression}
                  onChange={(expression) => change({ expression })}
                />
              )}
              <Button
                tone="quiet"
                icon={X}
                aria-label={`Remove mask ${position + 1}`}
                onClick={() => setMasks(masks.toSpliced(position, 1))}
              />
            </div>
          );
        })}
        <Button
          tone="quiet"
          icon={Plus}
          disabled={unmasked.length === 0}
          onClick={() => setMasks([...masks, { column: unmasked[0] ?? "", kind: MaskKind.BLANK, expression: "" }])}
        >
          Add a mask
        </Button>
      </fieldset>
      <TextField
        label="Exempt groups"
        hint="Separated by commas. Their members see everything."
        value={exempt}
        onChange={setExempt}
      />
    </FormDialog>
  );
}
