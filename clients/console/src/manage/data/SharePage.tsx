import type { SharedTable } from "@lakehouse/proto/v1";
import { foldName } from "@lakehouse/sql";
import { Link } from "wouter";
import { lake, useAll } from "../../api/index.ts";
import { maskText, policyValuesOf } from "../../catalog/policies.ts";
import { actsAs, useWorkspace } from "../../shell/workspace.ts";
import { counted } from "../../ui/format.ts";
import { ConfirmButton, Empty, Notice, Page, Problem, Section } from "../../ui/index.ts";
import { Add, List, Open, Standing, standingOf, TableLink, Time } from "../parts/index.ts";
import { useShares } from "./Shares.tsx";
import { IssueProfile, type ShareName, ShareTable } from "./share-forms.tsx";

export function SharePage({ id }: { id: string }) {
  const { me, project } = useWorkspace();
  const {
    owner = "",
    problem,
    tableCount = 0,
    recipientCount = 0,
  } = useShares(project).data?.find(({ name }) => name === id) ?? {};
  const part = {
    place: { project, share: id },
    owns: actsAs(me, owner),
    narrows: actsAs(me, owner) || me.administrator,
  };
  return (
    <Page title={id} above={<Link href="/shares">Shares</Link>} description={owner && `Owned by ${owner}.`}>
      {problem && <Notice tone="warning">{problem}</Notice>}
      <Tables {...part} recipientCount={recipientCount} />
      <Recipients {...part} tableCount={tableCount} />
    </Page>
  );
}

interface Part {
  place: ShareName;
  owns: boolean;
  /** An administrator may take away, but not add. */
  narrows: boolean;
}

/** Only the share's owner is told a rule's text, and only that of the share's own rules. */
function filterOf({ policies, filtered }: SharedTable) {
  const { filter } = policyValuesOf(policies);
  return filter ? <code>{filter}</code> : filtered ? "Filtered" : <span className="muted">None</span>;
}

function masksOf({ policies, maskedColumns }: SharedTable) {
  const { masks } = policyValuesOf(policies);
  const others = maskedColumns.filter((name) => !masks.some(({ column }) => foldName(column) === foldName(name)));
  return [...masks.map(maskText), ...others].join(", ") || <span className="muted">None</span>;
}

function Tables({ place, owns, narrows, recipientCount }: Part & { recipientCount: number }) {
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
              <Problem label="not served" problem={problem} />
            </>
          ),
          "row filter": filterOf,
          masks: masksOf,
        }}
        actions={
          narrows &&
          ((shared) => (
            <>
              {owns && <Open dialog={<ShareTable place={place} shared={shared} />}>Edit</Open>}
              <ConfirmButton
                verb="Remove"
                what={shared.table}
                onConfirm={() =>
                  lake.shares.removeSharedTable({
                    ...place,
                    schema: shared.schema,
                    table: shared.table,
                    ifVersion: shared.version,
                  })
                }
              >
                It is no longer served to the share's {counted(recipientCount, "recipient")}. Its filter and masks in
                this share are deleted.
              </ConfirmButton>
            </>
          ))
        }
        empty={<Empty title="No tables yet">Its owner can add tables that they own.</Empty>}
      />
    </Section>
  );
}

function Recipients({ place, owns, narrows, tableCount }: Part & { tableCount: number }) {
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
          ((recipient) => (
            <>
              {owns && <Open dialog={<IssueProfile place={place} rotated={recipient} />}>Rotate</Open>}
              {standingOf(recipient) === "active" && (
                <ConfirmButton
                  verb="Revoke"
                  what={recipient.label}
                  onConfirm={() =>
                    lake.shares.revokeRecipient({ ...place, label: recipient.label, ifVersion: recipient.version })
                  }
                >
                  They lose the share's {counted(tableCount, "table")} with their next request.
                </ConfirmButton>
              )}
            </>
          ))
        }
        empty={<Empty title="No recipients yet">Add one, and send them their profile file.</Empty>}
      />
    </Section>
  );
}
