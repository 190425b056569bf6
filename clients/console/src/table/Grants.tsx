import { type Grant, Privilege } from "@lakehouse/proto/v1";
import { allItems, lake, useLoad } from "../api/index.ts";
import type { Place } from "../catalog/names.ts";
import { isOnData, privileges, RevokeGrant } from "../catalog/RevokeGrant.tsx";
import { granteeHint, useForm } from "../ui/form.ts";
import { enumName } from "../ui/format.ts";
import { DataTable, DialogButton, Empty, FormDialog, Loaded, Section, SelectField, TextField } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

/** Those on the table, and those on its whole schema. */
const useGrants = ({ project, schema, table }: Place) =>
  useLoad(["table grants", project, schema, table], async (call) => {
    const grants = await allItems(lake.projects.listGrants, { project, schema }, call);
    return grants.filter((grant) => ["", table].includes(grant.table));
  });

const verbOf = ({ privilege }: Grant) => enumName(Privilege, privilege);
const objectOf = ({ schema, table }: Grant) => (table ? `${schema}.${table}` : `all of ${schema}`);

export function Grants({ place }: Subject) {
  const revokeButton = (grant: Grant) => <RevokeGrant project={place.project} grant={grant} />;
  return (
    <Section title="Grants" actions={<DialogButton dialog={<NewGrant place={place} />}>Grant access</DialogButton>}>
      <Loaded load={useGrants(place)}>
        {(grants) => (
          <DataTable
            label="Grants"
            rows={grants}
            rowKey={({ grantee, privilege, table }) => `${grantee} ${privilege} ${table}`}
            columns={{ who: ({ grantee }) => grantee, may: verbOf, on: objectOf, actions: revokeButton }}
            empty={<Empty title="No grants">Grant access to a user or a group.</Empty>}
          />
        )}
      </Loaded>
    </Section>
  );
}

function NewGrant({ place }: { place: Place }) {
  const [{ grantee, privilege }, field] = useForm({ grantee: "", privilege: Privilege.READ as Privilege });
  const grant = () => lake.projects.createGrant({ ...place, privilege, grantee: grantee.trim() });
  return (
    <FormDialog title={`Grant access to ${place.table}`} verb="Grant" onSubmit={grant}>
      <TextField label="To" hint={granteeHint} required {...field("grantee")} />
      <SelectField<Privilege>
        label="Access"
        options={privileges.filter(([each]) => isOnData(each))}
        {...field("privilege")}
      />
    </FormDialog>
  );
}
