import type { CallOptions } from "@lakehouse/client";
import { type Grant, Privilege } from "@lakehouse/proto/v1";
import { findItem, lake } from "../api/index.ts";
import { useWorkspace } from "../shell/workspace.ts";
import { counted, labelIn } from "../ui/format.ts";
import { ConfirmButton } from "../ui/index.ts";

export const privileges = [
  [Privilege.READ, "Read"],
  [Privilege.WRITE, "Read and write"],
  [Privilege.CREATE_SCHEMA, "Create schemas"],
  [Privilege.SHARE, "Share and publish"],
  [Privilege.READ_REPORTS, "Read reports"],
] as const;

export const isOnData = (privilege: Privilege) => privilege === Privilege.READ || privilege === Privilege.WRITE;

export function RevokeGrant({ project, grant }: { project: string; grant: Grant }) {
  const { me } = useWorkspace();
  const { privilege, schema, table, grantee } = grant;
  const may = labelIn(privileges, privilege);
  const object = table ? `${schema}.${table}` : schema ? `every table of ${schema}` : project;
  // Only an administrator may both revoke a grant and list a group's members.
  const countsMembers = me.administrator && grantee.startsWith("group:");
  async function countMembers(call: CallOptions): Promise<string> {
    const group = await findItem(lake.identity.listGroups, {}, ({ name }) => `group:${name}` === grantee, call);
    return `The group has ${counted(group?.members.length ?? 0, "member")}.`;
  }
  return (
    <ConfirmButton
      verb="Revoke"
      what="this grant"
      survey={countsMembers ? countMembers : undefined}
      onConfirm={() => lake.projects.revokeGrant({ project, privilege, schema, table, grantee })}
    >
      {`${grantee} loses "${may}" on ${object}.`}
    </ConfirmButton>
  );
}
