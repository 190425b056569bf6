import { type Grant, Privilege } from "@lakehouse/proto/v1";
import { lake, useAll } from "../../api/index.ts";
import { isOnData, privileges, RevokeGrant } from "../../catalog/RevokeGrant.tsx";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { granteeHint, placeIn, useFilters, useForm } from "../../ui/form.ts";
import { labelIn } from "../../ui/format.ts";
import { Empty, FormDialog, Search, SelectField, TextField } from "../../ui/index.ts";
import { Add, ListScreen, TableLink } from "../parts/index.ts";

const objectOf = ({ schema, table }: Grant) => (table ? `${schema}.${table}` : schema);

export function Grants() {
  const { me, project } = useWorkspace();
  const [{ text }, filter] = useFilters("text");
  const { data: schemas = [] } = useAll("schemas", lake.projects.listSchemas, { project });
  const owned = schemas.filter(({ owner }) => actsAs(me, owner)).map(({ name }) => name);
  return (
    <ListScreen
      title="Grants"
      description={
        me.administrator || me.auditor
          ? `Who may do what in ${project}, besides its schemas' owners.`
          : `Your own in ${project}, and those on schemas that you own.`
      }
      button={(me.administrator || owned.length > 0) && <Add dialog={<NewGrant />}>New grant</Add>}
      filters={<Search label="Find a grantee or a table" {...filter("text")} />}
      load={useAll("grants", lake.projects.listGrants, { project })}
      where={(grant) => `${grant.grantee} ${objectOf(grant)}`.includes(text.trim().toLowerCase())}
      rowKey={(grant) => `${grant.grantee} ${grant.privilege} ${objectOf(grant)}`}
      columns={{
        who: ({ grantee }) => grantee,
        may: ({ privilege }) => labelIn<Privilege>(privileges, privilege),
        on: (grant) =>
          grant.schema ? <TableLink name={objectOf(grant)} /> : <span className="muted">The project</span>,
      }}
      actions={(grant) =>
        (me.administrator || owned.includes(grant.schema)) && <RevokeGrant project={project} grant={grant} />
      }
      empty={
        <Empty title={text ? "No grant matches" : "No grants"}>
          A schema's owner or an administrator can grant access.
        </Empty>
      }
    />
  );
}

function NewGrant() {
  const { me, project } = useWorkspace();
  const [{ grantee, privilege, on }, field] = useForm({ grantee: "", privilege: Privilege.READ as Privilege, on: "" });
  const grant = { project, privilege, grantee: grantee.trim(), ...(isOnData(privilege) && placeIn(on)) };
  return (
    <FormDialog title="New grant" verb="Grant" onSubmit={() => lake.projects.createGrant(grant)}>
      <TextField label="Who" hint={granteeHint} required {...field("grantee")} />
      <SelectField<Privilege>
        label="May"
        options={privileges.filter(([each]) => me.administrator || isOnData(each))}
        {...field("privilege")}
      />
      {isOnData(privilege) && (
        <TextField label="Schema or table" placeholder="schema, or schema.table" required {...field("on")} />
      )}
    </FormDialog>
  );
}
