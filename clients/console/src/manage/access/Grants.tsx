import { type Grant, Privilege } from "@lakehouse/proto/v1";
import { lake, useAll } from "../../api/index.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { granteeHint, placeIn, useFilters, useForm } from "../../ui/form.ts";
import { Empty, FormDialog, Search, SelectField, TextField } from "../../ui/index.ts";
import { Add, End, ListScreen, TableLink } from "../parts/index.ts";

const privileges = [
  [Privilege.READ, "Read"],
  [Privilege.WRITE, "Read and write"],
  [Privilege.CREATE_SCHEMA, "Create schemas"],
  [Privilege.SHARE, "Share and publish"],
] as const;

const mayOf = ({ privilege }: Grant) => privileges.find(([each]) => each === privilege)?.[1];
const objectOf = ({ schema, table }: Grant) => (table ? `${schema}.${table}` : schema);
const isOnData = (privilege: Privilege) => privilege === Privilege.READ || privilege === Privilege.WRITE;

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
        may: mayOf,
        on: (grant) =>
          grant.schema ? <TableLink name={objectOf(grant)} /> : <span className="muted">The project</span>,
      }}
      actions={(grant) => {
        const { privilege, schema, table, grantee } = grant;
        return (
          (me.administrator || owned.includes(schema)) && (
            <End
              verb="Revoke"
              what="this grant"
              onConfirm={() => lake.projects.revokeGrant({ project, privilege, schema, table, grantee })}
            >
              {`${grantee} loses "${mayOf(grant)}" on ${objectOf(grant) || project}.`}
            </End>
          )
        );
      }}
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
