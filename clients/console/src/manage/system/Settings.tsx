import type { Limits } from "@lakehouse/proto/v1";
import { useState } from "react";
import { lake, useAction, useLoad } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { Button, Failure, Form, Loaded, Page, TextField, toast } from "../../ui/index.ts";

const limits = [
  { name: "memoryBytes", label: "Memory, in GB", unit: 1e9, setting: "LAKEHOUSE_MEMORY_LIMIT" },
  { name: "spillBytes", label: "Spill to disk, in GB", unit: 1e9, setting: "LAKEHOUSE_SPILL_LIMIT" },
  { name: "threads", label: "Threads", unit: 1, setting: "LAKEHOUSE_THREADS" },
  { name: "timeSeconds", label: "Time, in seconds", unit: 1, setting: "LAKEHOUSE_TIME_LIMIT_SECONDS" },
] as const;

export function Settings() {
  const load = useLoad(["limits"], async (call) => (await lake.limits.getLimits({}, call)).limits as Limits);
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
  /** Only these are sent, so that another administrator's changes stay. */
  const [typed, setTyped] = useState<Record<string, string>>({});
  const save = useAction(async () => {
    const changes = limits
      .filter(({ name }) => name in typed)
      .map(({ name, unit }) => {
        const amount = Math.round(Number(typed[name]) * unit);
        return [name, unit > 1 ? BigInt(amount) : amount];
      });
    await lake.limits.updateLimits(Object.fromEntries(changes));
    toast("Saved the limits.");
  });
  return (
    <Form className="stack narrow" onSubmit={() => save.mutate()}>
      {limits.map(({ name, label, unit, setting }) => (
        <TextField
          key={name}
          label={label}
          hint={`If empty, ${setting} applies.`}
          type="number"
          min={0}
          step={unit > 1 ? "any" : 1}
          readOnly={!mayChange}
          value={typed[name] ?? String(Number(present[name]) / unit || "")}
          onChange={(text) => setTyped({ ...typed, [name]: text })}
        />
      ))}
      <Failure error={save.error} />
      {mayChange && (
        <div className="row">
          <Button type="submit" tone="primary" busy={save.isPending}>
            Save
          </Button>
        </div>
      )}
    </Form>
  );
}
