import { Privilege, type Remote } from "@lakehouse/proto/v1";
import { absent, lake, useAll } from "../../api/index.ts";
import { useWorkspace } from "../../shell/workspace.ts";
import { granteeHint } from "../../ui/form.ts";
import { counted, labelIn } from "../../ui/format.ts";
import { EditDialog, Input, Lines, Notice, Select, useEdit } from "../../ui/index.ts";
import { readRemote } from "./EditRemote.tsx";

const privileges = [
  [Privilege.READ, "Mount it"],
  [Privilege.WRITE, "Mount it and publish to it"],
] as const;

/** Each grant has a version of its own, and only those that were changed are sent. */
export function RemoteGrants({ remote }: { remote: Remote }) {
  const { project } = useWorkspace();
  const { name } = remote;
  const mounts = useAll("mounts", lake.mounts.listMounts, { project }).data?.filter((mount) => mount.remote === name);
  const missingFrom = (lines: { grantee: string }[], { grants }: Remote = remote) =>
    grants.filter(({ grantee }) => !lines.some((line) => line.grantee.trim().toLowerCase() === grantee));
  const { values, field, edit } = useEdit({
    saved: remote,
    read: () => readRemote(project, name),
    valuesOf: (saved) => ({ lines: saved?.grants.map(({ grantee, privilege }) => ({ grantee, privilege })) ?? [] }),
    describe: ({ lines }) => ({
      Grants: lines
        .map(({ grantee, privilege }) => `${grantee}: ${labelIn<Privilege>(privileges, privilege)}`)
        .join("\n"),
    }),
    async save({ lines }, { base }) {
      for (const line of lines) {
        const grantee = line.grantee.trim().toLowerCase();
        const had = base?.grants.find((grant) => grant.grantee === grantee);
        if (had?.privilege !== line.privilege)
          await lake.mounts.grantRemote({
            project,
            name,
            grantee,
            privilege: line.privilege,
            ifVersion: had?.version ?? absent,
          });
      }
      for (const { grantee, version } of missingFrom(lines, base))
        await lake.mounts.revokeRemote({ project, name, grantee, ifVersion: version });
    },
  });
  const revoked = missingFrom(values.lines);
  return (
    <EditDialog title={`Access to ${name}`} wide edit={edit}>
      <p className="muted">{granteeHint}</p>
      <Lines
        legend="Grants"
        noun="grant"
        blank={{ grantee: "", privilege: Privilege.READ as Privilege }}
        {...field("lines")}
      >
        {(part) => (
          <>
            <Input required {...part("grantee", "Grantee")} />
            <Select<Privilege> options={privileges} {...part("privilege", "Privilege")} />
          </>
        )}
      </Lines>
      {revoked.length > 0 && (
        <Notice tone="warning">
          Saving revokes {counted(revoked.length, "grant")}. A mount can be read only while its owner has one, and this
          remote has {counted(mounts?.length ?? 0, "mount")}.
          {mounts?.map(({ schema, owner }) => ` ${owner} owns ${schema}.`)}
        </Notice>
      )}
    </EditDialog>
  );
}
