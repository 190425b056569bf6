import { type Grant, Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { useState } from "react";
import { useLoad } from "../api/hooks.ts";
import { everyPage, lake } from "../api/lake.ts";
import type { Place } from "../catalog/names.ts";
import { DataTable } from "../ui/DataTable.tsx";
import { Confirm, DialogButton, FormDialog } from "../ui/dialogs.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { enumName } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import type { Subject } from "./subject.ts";

/** Those on the table, and those on its whole schema. */
export const useGrants = ({ project, schema, table }: Place) =>
  useLoad(["table grants", project, schema, table], (call) =>
    everyPage(
      (pageToken) => lake.projects.listGrants({ project, schema, pageToken }, call),
      (page) => page.grants.filter((grant) => ["", table].includes(grant.table)),
    ),
  );

const verbOf = ({ privilege }: Grant) => enumName(Privilege, privilege);
const objectOf = ({ schema, table }: Grant) => (table ? `${schema}.${table}` : `all of ${schema}`);

export function Grants({ place }: Subject) {
  function revoke(grant: Grant, close: () => void) {
    const { privilege, table, grantee } = grant;
    return (
      <Confirm
        title="Revoke this grant?"
        verb="Revoke"
        onSubmit={() => lake.projects.revokeGrant({ ...place, privilege, table, grantee })}
        onClose={close}
      >
        {`${grantee} loses the grant to ${verbOf(grant)} ${objectOf(grant)}.`}
      </Confirm>
    );
  }
  return (
    <Section
      title="Grants"
      actions={<DialogButton dialog={(close) => <NewGrant place={place} onClose={close} />}>Grant access</DialogButton>}
    >
      <Loaded load={useGrants(place)}>
        {(grants) => (
          <DataTable
            label="Grants"
            rows={grants}
            rowKey={({ grantee, privilege, table }) => `${grantee} ${privilege} ${table}`}
            columns={[
              { header: "Who", cell: ({ grantee }) => grantee },
              { header: "May", cell: verbOf },
              { header: "On", cell: objectOf },
              {
                header: "Actions",
                kind: "actions",
                cell: (grant) => (
                  <DialogButton tone="quiet" dialog={(close) => revoke(grant, close)}>
                    Revoke
                  </DialogButton>
                ),
              },
            ]}
            empty={<Empty title="Only the owner can read it">Grant access to a user or a group.</Empty>}
          />
        )}
      </Loaded>
    </Section>
  );
}

function NewGrant({ place, onClose }: { place: Place; onClose(): void }) {
  const [grantee, setGrantee] = useState("");
  const [privilege, setPrivilege] = useState<Privilege>(Privilege.READ);
  return (
    <FormDialog
      title={`Grant access to ${place.table}`}
      verb="Grant"
      onSubmit={() => lake.projects.createGrant({ ...place, privilege, grantee: grantee.trim() })}
      onClose={onClose}
    >
      <TextField
        label="To"
        hint="An email, a service account, or group:NAME."
        required
        value={grantee}
        onChange={setGrantee}
      />
      <SelectField<Privilege>
        label="Access"
        options={[
          [Privilege.READ, "Read"],
          [Privilege.WRITE, "Read and write"],
        ]}
        value={privilege}
        onChange={setPrivilege}
      />
    </FormDialog>
  );
}
