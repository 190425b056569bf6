/** For the owner: who may read the table, what restricts them, and what one of them gets. */

import { type Mask, MaskKind, type Policy, Privilege } from "@lakehouse/proto/v1";
import { useId, useState } from "react";
import { lake, useCall } from "../api/index.ts";
import { enumName } from "../ui/format.ts";
import { Button, ConfirmButton, DialogButton, Facts, Form, Input, Loaded, Notice, Section } from "../ui/index.ts";
import { EditPolicy } from "./EditPolicy.tsx";
import { Grants, useGrants } from "./Grants.tsx";
import { Preview } from "./Preview.tsx";
import type { Subject } from "./subject.ts";

const maskText = ({ column, kind, expression }: Mask) => `${column}: ${expression || enumName(MaskKind, kind)}`;

export function Security(subject: Subject) {
  return (
    <>
      <Policies {...subject} />
      <PreviewAs {...subject} />
      <Grants {...subject} />
    </>
  );
}

function Policies(subject: Subject) {
  const { place, table } = subject;
  const found = useCall("policy", lake.policies.getPolicy, place);
  const policies = found.data?.policies ?? [];
  const remove = () => lake.policies.deletePolicy(place);
  const describe = ({ filter, masks, exemptGroups }: Policy) => ({
    "Row filter": filter ? <code>{filter}</code> : "None",
    Masks: masks.length > 0 ? <code>{masks.map(maskText).join(", ")}</code> : "None",
    "Exempt groups": exemptGroups.join(", ") || "None",
  });
  return (
    <Section
      title="Policy"
      description="It restricts everyone but you, and makes the table read-only for them. Tags can add policies of their own."
      actions={
        found.data && (
          <>
            {policies.length > 0 && (
              <ConfirmButton
                verb="Remove"
                what={`the policy of ${table.name}`}
                label="Remove policy"
                onConfirm={remove}
              >
                Everyone with a grant will see the rows and columns that it hides now.
              </ConfirmButton>
            )}
            <DialogButton dialog={<EditPolicy {...subject} policies={policies} />}>
              {policies.length > 0 ? "Edit policy" : "Add a policy"}
            </DialogButton>
          </>
        )
      }
    >
      <Loaded load={found}>
        {({ problem }) => (
          <>
            {problem && <Notice tone="danger">Readers are refused: {problem}</Notice>}
            {policies.length === 0 && <p className="card muted">This table has no policy of its own.</p>}
            {[...policies.entries()].map(([position, policy]) => (
              <div key={position} className="card">
                <Facts facts={describe(policy)} />
              </div>
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function PreviewAs(subject: Subject) {
  const [typed, setTyped] = useState("");
  const [principal, setPrincipal] = useState("");
  const list = useId();
  const grantees = new Set(useGrants(subject.place).data?.map(({ grantee }) => grantee));
  const request = { ...subject.place, principal };
  const access = useCall("access", lake.policies.explainAccess, request, { enabled: !!principal });
  const form = (
    <Form className="row" onSubmit={() => setPrincipal(typed.trim())}>
      <Input
        aria-label="User to preview as"
        placeholder="Their email"
        size={28}
        list={list}
        value={typed}
        onChange={setTyped}
      />
      <datalist id={list}>
        {[...grantees].map((name) => !name.startsWith("group:") && <option key={name} value={name} />)}
      </datalist>
      <Button type="submit">Preview</Button>
    </Form>
  );
  return (
    <Section
      title="Preview as a user"
      description="See the rows and columns that someone gets, and why."
      actions={form}
    >
      {principal && (
        <Loaded load={access}>
          {({ reach, reasons, filters, masks, problem }) => {
            const reads = reach?.privilege !== Privilege.UNSPECIFIED && !problem;
            const from = (tag: string) => (tag ? `, from the tag ${tag}` : "");
            const lines = [
              `${reasons.join(" ")} ${problem}`,
              ...filters.map(({ filter, tag }) => `Filter ${filter}${from(tag)}`),
              ...masks.map(({ mask, tag }) => `Mask ${mask && maskText(mask)}${from(tag)}`),
            ];
            return (
              <>
                <Notice tone={reads ? undefined : "warning"}>
                  {[...new Set(lines)].map((line) => (
                    <p key={line}>{line}</p>
                  ))}
                </Notice>
                {reads && <Preview {...subject} previewAs={principal} />}
              </>
            );
          }}
        </Loaded>
      )}
    </Section>
  );
}
