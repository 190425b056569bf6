import type { Remote } from "@lakehouse/proto/v1";
import { quoteName } from "@lakehouse/sql";
import { lake, useAll } from "../../api/index.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { counted } from "../../ui/format.ts";
import { ActionButton, Badge, ConfirmButton, Empty, Page, Problem, Section, toast } from "../../ui/index.ts";
import { Add, List, Open, TableLink } from "../parts/index.ts";
import { CsvOptions } from "./CsvOptions.tsx";
import { EditRemote } from "./EditRemote.tsx";
import { NewMount } from "./NewMount.tsx";
import { RemoteGrants } from "./RemoteGrants.tsx";

export function Mounts() {
  const { me, project } = useWorkspace();
  async function crawlAgain(schema: string): Promise<void> {
    const { datasets, warnings } = await lake.mounts.refreshMount({ project, schema });
    const broken = datasets.filter(({ problem }) => problem);
    const left = broken.length > 0 ? `, and ${broken.length} that can't be read` : "";
    // The lake's warnings may have given a dataset's problem already.
    const problems = broken
      .filter(({ problem }) => !warnings.some((warning) => warning.includes(problem)))
      .map(({ name, origin, problem }) => `${name || origin}: ${problem}`);
    toast(`${schema} has ${counted(datasets.length - broken.length, "dataset")}${left}.`, [...problems, ...warnings]);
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
          // The lake checks their health in the background.
          load={useAll("remotes", lake.mounts.listRemotes, { project }, { staleTime: 0, refetchInterval: 3000 })}
          rowKey={({ name }) => name}
          columns={{
            name: ({ name, problem }) => (
              <>
                {name}
                <Problem label="failing" problem={problem} />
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
                <ActionButton act={() => crawlAgain(schema)}>Refresh</ActionButton>
                {!namespace && <Open dialog={<CsvOptions schema={schema} />}>CSV options</Open>}
                <ConfirmButton
                  verb="Unmount"
                  what={schema}
                  dependentsOf={{ kind: "schema", name: schema, project }}
                  onConfirm={() => lake.query(`DROP SCHEMA ${quoteName(schema)} CASCADE`, { project })}
                >
                  The schema goes, with its grants and policies. The remote's data stays.
                </ConfirmButton>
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
      {!!remote.privilege && <Open dialog={<NewMount remote={remote.name} />}>Mount</Open>}
      {me.administrator && (
        <>
          <Open dialog={<RemoteGrants remote={remote} />}>Access</Open>
          <Open dialog={<EditRemote remote={remote} />}>Edit</Open>
          <ConfirmButton
            verb="Delete"
            what={remote.name}
            dependentsOf={{ kind: "remote", name: remote.name, project }}
            onConfirm={() => lake.mounts.deleteRemote({ project, name: remote.name, ifVersion: remote.version })}
          >
            Its mounts can't be read without it. The data in its storage stays.
          </ConfirmButton>
        </>
      )}
    </>
  );
}
