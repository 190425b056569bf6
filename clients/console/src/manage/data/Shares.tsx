import { useState } from "react";
import { Link, useLocation } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { useRights } from "../../catalog/loads.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { counted } from "../../ui/format.ts";
import { ConfirmButton, Empty, FormDialog, Problem, TextField } from "../../ui/index.ts";
import { Add, ListScreen } from "../parts/index.ts";

export const useShares = (project: string) => useAll("shares", lake.shares.listShares, { project });

export function Shares() {
  const { me, project } = useWorkspace();
  const { shares: mayShare } = useRights(project);
  return (
    <ListScreen
      title="Shares"
      description="Governed tables for people who have no account, over Delta Sharing."
      button={mayShare && <Add dialog={<NewShare />}>New share</Add>}
      load={useShares(project)}
      rowKey={({ name }) => name}
      columns={{
        name: ({ name, problem }) => (
          <>
            <Link href={`/shares/${name}`}>{name}</Link>
            <Problem label="failing" problem={problem} />
          </>
        ),
        owner: ({ owner }) => owner,
        tables: ({ tableCount }) => tableCount,
        recipients: ({ recipientCount }) => recipientCount,
      }}
      numbers={["tables", "recipients"]}
      actions={({ name, owner, version, tableCount, recipientCount }) =>
        (me.administrator || actsAs(me, owner)) && (
          <ConfirmButton
            verb="Delete"
            what={name}
            dependentsOf={{ kind: "share", name, project }}
            onConfirm={() => lake.shares.deleteShare({ project, share: name, ifVersion: version })}
          >
            It stops serving {counted(tableCount, "table")} to {counted(recipientCount, "recipient")}. The tables
            themselves stay.
          </ConfirmButton>
        )
      }
      empty={
        <Empty title="No shares yet">
          {mayShare
            ? "Make one, and add tables that you own."
            : 'Sharing takes the grant "Share and publish", which an administrator can give.'}
        </Empty>
      }
    />
  );
}

function NewShare() {
  const { project } = useWorkspace();
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  async function create(): Promise<void> {
    const { share } = await lake.shares.createShare({ project, name: name.trim() });
    navigate(`/manage/shares/${share?.name}`);
  }
  return (
    <FormDialog title="New share" verb="Create" onSubmit={create}>
      <TextField label="Name" hint="Recipients see it." required value={name} onChange={setName} />
    </FormDialog>
  );
}
