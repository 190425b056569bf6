/** Disables a user, and hands what they own to an heir. For one who is disabled already, it only hands over. */
import type { OwnedObject, Principal } from "@lakehouse/proto/v1";
import { useRef, useState } from "react";
import { lake, useCall } from "../../api/index.ts";
import { counted } from "../../ui/format.ts";
import { DependentList, FormDialog, Loaded, Notice, SelectField, toast, useDependents } from "../../ui/index.ts";
import { useGroups, usePrincipals } from "./loads.ts";

/** No principal or group can have this name. */
const nobody = "-";

/** Such as `1 schema, 3 tables`. */
const inventory = (objects: OwnedObject[]): string =>
  [...Map.groupBy(objects, ({ kind }) => kind)].map(([kind, all]) => counted(all.length, kind)).join(", ") || "nothing";

export function Disable({ user: { name, version, disabled } }: { user: Principal }) {
  const dependents = useDependents({ kind: "principal", name });
  const owns = !!dependents.data?.dependents.some(({ owned }) => owned);
  const [heir, setHeir] = useState("");
  const handsOver = !!heir && heir !== nobody;
  const trial = useCall(
    "hand-over",
    lake.identity.handOver,
    { name, to: heir, dryRun: true },
    { enabled: handsOver, staleTime: 0 },
  );
  const people = usePrincipals().data?.flatMap((each) => (each.disabled || each.name === name ? [] : each.name)) ?? [];
  const groups = useGroups().data?.map((group) => `group:${group.name}`) ?? [];
  // If the hand-over fails, trying again must not repeat the first step, whose version has passed.
  const isDisabled = useRef(disabled);

  async function submit(): Promise<void> {
    // First, since it can be refused, and a hand-over can't be undone.
    if (!isDisabled.current) await lake.identity.updatePrincipal({ name, disabled: true, ifVersion: version });
    isDisabled.current = true;
    if (!handsOver) return;
    const { objects, warnings } = await lake.identity.handOver({ name, to: heir });
    toast(`Handed ${inventory(objects)} to ${heir}.`, warnings);
  }

  return (
    <FormDialog
      title={disabled ? `Hand over what ${name} owns?` : `Disable ${name}?`}
      verb={disabled ? "Hand over" : "Disable"}
      tone="danger"
      wide
      disabled={dependents.isLoading || (handsOver ? !trial.data : disabled)}
      onSubmit={submit}
    >
      {!disabled && <p>Their tokens are revoked, and their running statements stop.</p>}
      <Loaded load={dependents}>{(found) => <DependentList {...found} />}</Loaded>
      {owns && (
        <SelectField
          label="Heir"
          hint="Becomes the owner of all that they own, in every project."
          options={[["", "Choose one"], [nobody, "Nobody for now"], ...people, ...groups]}
          required
          value={heir}
          onChange={setHeir}
        />
      )}
      {handsOver && (
        <Loaded load={trial}>
          {({ objects, warnings }) => (
            <Notice tone={warnings.length > 0 ? "warning" : undefined}>
              {[`${heir} gets ${inventory(objects)}.`, ...warnings].join(" ")}
            </Notice>
          )}
        </Loaded>
      )}
    </FormDialog>
  );
}
