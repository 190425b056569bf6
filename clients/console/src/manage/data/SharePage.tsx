import { MaskKind } from "@lakehouse/proto/v1";
import { Link } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { enumName } from "../../ui/format.ts";
import { Empty, Notice, Page, Section } from "../../ui/index.ts";
import { Add, End, List, Open, Standing, standingOf, TableLink, Time } from "../parts/index.ts";
import { useShares } from "./Shares.tsx";
import { IssueProfile, type ShareName, ShareTable } from "./share-forms.tsx";

export function SharePage({ id }: { id: string }) {
  const { me, project } = useWorkspace();
  const { owner = "", problem } = useShares(project).data?.find(({ name }) => name === id) ?? {};
  const part = {
    place: { project, share: id },
    owns: actsAs(me, owner),
    narrows: actsAs(me, owner) || me.administrator,
  };
  return (
    <Page title={id} above={<Link href="/shares">Shares</Link>} description={owner && `Owned by ${owner}.`}>
      {problem && <Notice tone="warning">{problem}</Notice>}
      <Tables {...part} />
      <Recipients {...part} />
    </Page>
  );
}

interface Part {
  place: ShareName;
  owns: boolean;
  /** An administrator may take away, but not add. */
  narrows: boolean;
}

function Tables({ place, owns, narrows }: Part) {
  return (
    <Section
      title="Tables"
      description="Their own policies apply too."
      actions={
        owns && (
          <Add tone={undefined} dialog={<ShareTable place={place} />}>
            Add a table
          </Add>
        )
      }
    >
      <List
        label="Shared tables"
        load={useAll("shared tables", lake.shares.listSharedTables, place)}
        rowKey={({ schema, table }) => `${schema}.${table}`}
        columns={{
          table: ({ schema, table, problem }) => (
            <>
              <TableLink name={`${schema}.${table}`} />
              <small>{problem}</small>
            </>
          ),
          "row filter": ({ policies }) => <code>{policies.flatMap(({ filter }) => filter || []).join(" AND ")}</code>,
          masks: ({ policies }) =>
            policies
              .flatMap(({ masks }) => masks.map(({ column, kind }) => `${column}: ${enumName(MaskKind, kind)}`))
              .join(", "),
        }}
        actions={
          narrows &&
          ((shared) => (
            <>
              {owns && <Open dialog={<ShareTable place={place} shared={shared} />}>Edit</Open>}
              <End
                verb="Remove"
                what={shared.table}
                onConfirm={() =>
                  lake.shares.removeSharedTable({ ...place, schema: shared.schema, table: shared.table })
                }
              >
                Recipients can't read it any more.
              </End>
            </>
          ))
        }
        empty={<Empty title="No tables yet">Its owner can add tables that they own.</Empty>}
      />
    </Section>
  );
}

function Recipients({ place, owns, narrows }: Part) {
  return (
    <Section
      title="Recipients"
      description="Each has a profile file, which holds their token."
      actions={
        owns && (
          <Add tone={undefined} dialog={<IssueProfile place={place} />}>
            Add a recipient
          </Add>
        )
      }
    >
      <List
        label="Recipients"
        load={useAll("recipients", lake.shares.listRecipients, place)}
        rowKey={({ recipientId }) => recipientId}
        columns={{
          label: ({ label }) => label,
          state: (recipient) => <Standing of={recipient} />,
          "last used": ({ lastUseTime }) => <Time of={lastUseTime} otherwise="Never" />,
          expires: ({ expireTime }) => <Time of={expireTime} />,
        }}
        actions={
          narrows &&
          (({ label, ...recipient }) => (
            <>
              {owns && <Open dialog={<IssueProfile place={place} rotated={label} />}>Rotate</Open>}
              {standingOf(recipient) === "active" && (
                <End verb="Revoke" what={label} onConfirm={() => lake.shares.revokeRecipient({ ...place, label })}>
                  Their next request is refused.
                </End>
              )}
            </>
          ))
        }
        empty={<Empty title="No recipients yet">Add one, and send them their profile file.</Empty>}
      />
    </Section>
  );
}
