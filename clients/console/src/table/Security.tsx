/** For the owner: what restricts the table's readers, who they are, and what one of them gets. */
import type { GetTableSecurityResponse, Policy, ReadPath } from "@lakehouse/proto/v1";
import { lake, useCall } from "../api/index.ts";
import { maskText } from "../catalog/policies.ts";
import { counted } from "../ui/format.ts";
import { ConfirmButton, DialogButton, Facts, Loaded, Notice, Section } from "../ui/index.ts";
import { EditPolicy } from "./EditPolicy.tsx";
import { Grants } from "./Grants.tsx";
import { Inherited } from "./Inherited.tsx";
import { PreviewAs } from "./PreviewAs.tsx";
import { Readers } from "./Readers.tsx";
import { Releases } from "./Releases.tsx";
import type { Subject } from "./subject.ts";

const readersOn = (paths: ReadPath[] = []): string[] => [...new Set(paths.flatMap(({ reader }) => reader || []))];

export function Security(subject: Subject) {
  const security = useCall("security", lake.policies.getTableSecurity, subject.place, { staleTime: 0 });
  const paths = security.data?.paths;
  return (
    <>
      <OwnPolicy {...subject} paths={paths} />
      {security.data && <TagRules {...security.data} />}
      <Inherited place={subject.place} rules={security.data?.inherited ?? []} />
      <PreviewAs {...subject} readers={readersOn(paths?.filter(({ kind }) => kind === "grant"))} />
      <Section title="Readers" description="Everyone who can read it now, by any way.">
        <Loaded load={security}>{(found) => <Readers paths={found.paths} />}</Loaded>
      </Section>
      <Grants {...subject} />
      <Releases {...subject} />
    </>
  );
}

function PolicyCard({ policy: { filter, masks, exemptGroups }, tag }: { policy: Policy; tag?: string }) {
  const texts = masks.map((mask) => maskText(mask) + (mask.dormant ? " (waits for such a column)" : ""));
  return (
    <div className="card">
      <Facts
        facts={{
          Tag: tag,
          "Row filter": filter ? <code>{filter}</code> : "None",
          Masks: masks.length > 0 ? <code>{texts.join(", ")}</code> : "None",
          "Exempt groups": exemptGroups.join(", ") || "None",
        }}
      />
    </div>
  );
}

function OwnPolicy({ paths, ...subject }: Subject & { paths: ReadPath[] | undefined }) {
  const { place, table } = subject;
  const found = useCall("policy", lake.policies.getPolicy, place, { staleTime: 0 });
  const { policies = [], version } = found.data ?? {};
  const filterCount = policies.filter(({ filter }) => filter).length;
  const maskCount = policies.flatMap(({ masks }) => masks).length;
  const narrowed = readersOn(
    paths?.filter((path) => path.kind !== "owner" && (path.filtered || path.maskedColumns.length > 0)),
  );
  return (
    <Section
      title="Policy"
      description="It restricts everyone but the owner and its exempt groups, and makes the table read-only for them."
      actions={
        found.data && (
          <>
            {policies.length > 0 && (
              <ConfirmButton
                verb="Remove"
                what={`the policy of ${table.name}`}
                label="Remove policy"
                onConfirm={() => lake.policies.deletePolicy({ ...place, ifVersion: version })}
              >
                This lifts {counted(filterCount, "row filter")} and {counted(maskCount, "mask")}. Its{" "}
                {paths ? counted(narrowed.length, "restricted reader") : "readers"} will see all that no tag or share
                hides.
              </ConfirmButton>
            )}
            <DialogButton dialog={<EditPolicy {...subject} saved={found.data} />}>
              {policies.length > 0 ? "Edit policy" : "Add a policy"}
            </DialogButton>
          </>
        )
      }
    >
      <Loaded load={found}>
        {({ problem }) => (
          <>
            {problem && <Notice tone="danger">Readers are refused: {problem}</Notice>}
            {policies.length === 0 && <p className="card muted">This table has no policy of its own.</p>}
            {[...policies.entries()].map(([position, policy]) => (
              <PolicyCard key={position} policy={policy} />
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function TagRules({ rules, tags }: GetTableSecurityResponse) {
  if (tags.length === 0) return null;
  const places = tags.map(({ tag, table, column }) => `${tag} on ${column || (table ? "the table" : "its schema")}`);
  const byTag = rules.filter(({ tag }) => tag);
  return (
    <Section title="Policies from tags" description={`They apply besides its own. Its tags: ${places.join(", ")}.`}>
      {byTag.length === 0 && <p className="card muted">No tag brings a policy.</p>}
      {[...byTag.entries()].map(
        ([position, { tag, policy }]) => policy && <PolicyCard key={position} policy={policy} tag={tag} />,
      )}
    </Section>
  );
}
