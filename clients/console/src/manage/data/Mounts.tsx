import type { Remote } from "@lakehouse/proto/v1";
import { quoteName } from "@lakehouse/sql";
import { lake, useAll } from "../../api/index.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { counted } from "../../ui/format.ts";
import { Badge, Empty, Page, Section } from "../../ui/index.ts";
import { Act, Add, End, List, Open, TableLink } from "../parts/index.ts";
import { CsvOptions } from "./CsvOptions.tsx";
import { NewMount } from "./NewMount.tsx";
import { EditRemote, RemoteGrants } from "./remote-forms.tsx";

export function Mounts() {
  const { me, project } = useWorkspace();
  async function crawlAgain(schema: string): Promise<string> {
    const { datasets, warnings } = await lake.mounts.refreshMount({ project, schema });
    return [`${schema} has ${counted(datasets.length, "dataset")}.`, ...warnings].join(" ");
  }
  return (
    <Page
      title="Mounts and catalogs"
      description="Data that others own, read where it lies."
      actions={me.administrator && <Add dialog={<EditRemote />}>New remote</Add>}
    >
      <Section title="Remotes" description="Places in object storage, with or without an Iceberg catalog.">
        <List
          label="Remotes"
          load={useAll("remotes", lake.mounts.listRemotes, { project })}
          rowKey={({ name }) => name}
          columns={{
            name: ({ name, problem }) => (
              <>
                {name}{" "}
                {problem && (
                  <>
                    <Badge tone="danger">failing</Badge>
                    <small>{problem}</small>
                  </>
                )}
              </>
            ),
            kind: ({ iceberg }) => (iceberg ? "Iceberg catalog" : "Files"),
            location: ({ storage }) => <code>{storage?.location}</code>,
          }}
          actions={(remote) => <RemoteActions remote={remote} />}
          empty={
            <Empty title="No remotes">
              An administrator registers a remote, with a secret that holds its keys, and grants it.
            </Empty>
          }
        />
      </Section>
      <Section title="Mounts" description="Read-only schemas, with a view for each dataset of a remote.">
        <List
          label="Mounts"
          load={useAll("mounts", lake.mounts.listMounts, { project })}
          rowKey={({ schema }) => schema}
          columns={{
            schema: ({ schema }) => <TableLink name={schema} />,
            remote: ({ remote }) => remote || <Badge tone="danger">removed</Badge>,
            namespace: ({ namespace }) => namespace,
            owner: ({ owner }) => owner,
          }}
          actions={({ schema, owner, namespace }) =>
            actsAs(me, owner) && (
              <>
                <Act act={() => crawlAgain(schema)}>Refresh</Act>
                {!namespace && <Open dialog={<CsvOptions schema={schema} />}>CSV options</Open>}
                <End
                  verb="Unmount"
                  what={schema}
                  onConfirm={() => lake.query(`DROP SCHEMA ${quoteName(schema)} CASCADE`, { project })}
                >
                  The schema goes, with its grants and policies. The remote's data stays.
                </End>
              </>
            )
          }
          empty={<Empty title="Nothing is mounted">Choose Mount beside a remote.</Empty>}
        />
      </Section>
    </Page>
  );
}

function RemoteActions({ remote }: { remote: Remote }) {
  const { me, project } = useWorkspace();
  return (
    <>
      <Open dialog={<NewMount remote={remote.name} />}>Mount</Open>
      {me.administrator && (
        <>
          <Open dialog={<RemoteGrants remote={remote} />}>Access</Open>
          <Open dialog={<EditRemote remote={remote} />}>Edit</Open>
          <End
            verb="Delete"
            what={remote.name}
            onConfirm={() => lake.mounts.deleteRemote({ project, name: remote.name })}
          >
            Its mounts can't be read any more.
          </End>
        </>
      )}
    </>
  );
}
