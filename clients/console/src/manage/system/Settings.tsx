import type { CallOptions } from "@lakehouse/client";
import type { Limits } from "@lakehouse/proto/v1";
import { lake, useAction, useLoadOnce } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button, ConflictNotice, Failure, Form, Loaded, Page, TextField, toast, useEdit } from "../../ui/index.ts";

const limits = [
  { name: "memoryBytes", label: "Memory, in GB", unit: 1e9, setting: "LAKEHOUSE_MEMORY_LIMIT" },
  { name: "spillBytes", label: "Spill to disk, in GB", unit: 1e9, setting: "LAKEHOUSE_SPILL_LIMIT" },
  { name: "threads", label: "Threads", unit: 1, setting: "LAKEHOUSE_THREADS" },
  { name: "timeSeconds", label: "Time, in seconds", unit: 1, setting: "LAKEHOUSE_TIME_LIMIT_SECONDS" },
] as const;

const readLimits = async (call?: CallOptions) => (await lake.limits.getLimits({}, call)).limits as Limits;

export function Settings() {
  const load = useLoadOnce(readLimits);
  return (
    <Page
      title="Runtime settings"
      description="The limits of each statement. A change holds from the next one, on every replica."
    >
      <Loaded load={load}>{(present) => <LimitsForm present={present} />}</Loaded>
    </Page>
  );
}

function LimitsForm({ present }: { present: Limits }) {
  const { me, token } = useWorkspace();
  const mayChange = me.administrator && !token.readOnly;
  const { field, edit, startFrom } = useEdit({
    saved: present,
    read: readLimits,
    valuesOf: (saved = present): Record<string, string> =>
      Object.fromEntries(limits.map(({ name, unit }) => [name, String(Number(saved[name]) / unit || "")])),
    describe: (values) => Object.fromEntries(limits.map(({ name, label }) => [label, values[name] ?? ""])),
    async save(_, { ifVersion, changes }): Promise<void> {
      const amounts = limits
        .filter(({ name }) => name in changes)
        .map(({ name, unit }) => {
          const amount = Math.round(Number(changes[name]) * unit);
          return [name, unit > 1 ? BigInt(amount) : amount];
        });
      startFrom((await lake.limits.updateLimits({ ...Object.fromEntries(amounts), ifVersion })).limits);
      toast("Saved the limits.");
    },
  });
  const save = useAction(edit.save);
  return (
    <Form className="stack narrow" onSubmit={() => save.run()}>
      {edit.conflict && <ConflictNotice {...edit.conflict} />}
      {limits.map(({ name, label, unit, setting }) => (
        <TextField
          key={name}
          label={label}
          hint={`If empty, ${setting} applies.`}
          type="number"
          min={0}
          step={unit > 1 ? "any" : 1}
          readOnly={!mayChange}
          {...field(name)}
        />
      ))}
      <Failure error={save.error} />
      {mayChange && (
        <div className="row">
          <Button type="submit" tone="primary" busy={save.isPending} disabled={!!edit.conflict}>
            Save
          </Button>
        </div>
      )}
    </Form>
  );
}
