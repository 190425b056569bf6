/** How a table's rows lie in its files, and the ways to arrange them better. */
import { type Advice, AdviceKind, type GetArrangementResponse } from "@lakehouse/proto/v1";
import { useState } from "react";
import { finish, lake, useAction, useCall } from "../api/index.ts";
import { partitionLabel } from "../catalog/marks.tsx";
import { useWorkspace } from "../shell/workspace.ts";
import { formatBytes, formatCount } from "../ui/format.ts";
import {
  Button,
  CheckField,
  DataTable,
  DialogButton,
  Facts,
  Failure,
  Loaded,
  Notice,
  Section,
  Select,
  toast,
} from "../ui/index.ts";
import { Cluster } from "./Cluster.tsx";
import { FileRanges } from "./FileRanges.tsx";
import { Partition } from "./Partition.tsx";
import type { Subject } from "./subject.ts";

export function Layout(subject: Subject) {
  const arrangement = useCall("arrangement", lake.arrangements.getArrangement, subject.place);
  return <Loaded load={arrangement}>{(found) => <Arrangement {...subject} found={found} />}</Loaded>;
}

function Arrangement({ found, ...subject }: Subject & { found: GetArrangementResponse }) {
  const { table, place } = subject;
  const { clustering, advice, columns } = found;
  const { token } = useWorkspace();
  const changes = table.writable && !token.readOnly;
  const keys = clustering?.columns ?? [];
  const [chosen, setChosen] = useState<string>();
  const column = chosen ?? (keys[0] || advice[0]?.column || table.columns[0]?.name || "");
  const work = useAction(async (start: () => Promise<Parameters<typeof finish>[1]>) => {
    const job = await finish(place.project, await start());
    toast(job ? "The files have been rewritten." : "There was nothing to do.", job?.notes);
  });
  const cluster = (change: object) =>
    work.run(() => lake.arrangements.clusterTable({ ...place, ...change, ifVersion: clustering?.version }));
  const rewrite = () => work.run(() => lake.arrangements.rewriteTable(place));
  const compact = () => work.run(async () => ({ job: (await lake.maintenance.maintain(place)).jobs[0] }));

  function remedy({ kind, column }: Advice): [string, () => void] {
    if (kind === AdviceKind.CLUSTER) return [`Cluster by ${column}`, () => cluster({ columns: [column] })];
    return kind === AdviceKind.COMPACT ? ["Compact", compact] : ["Rewrite", rewrite];
  }

  return (
    <>
      <div className="row spread">
        <Facts
          facts={{
            Files: formatCount(found.files),
            Size: formatBytes(found.sizeBytes),
            "Partitioned by": partitionLabel(table) || "Nothing",
            "Clustered by": keys.join(", ") || "Nothing",
          }}
        />
        {changes && (
          <div className="row">
            {keys.length > 0 && (
              <CheckField
                label="Keep clustered"
                disabled={work.isPending}
                value={!!clustering?.keep}
                onChange={(keep) => cluster({ keep })}
              />
            )}
            {table.alterable && <DialogButton dialog={<Partition {...subject} />}>Partition</DialogButton>}
            <DialogButton dialog={<Cluster {...subject} clustering={clustering} suggested={column} />}>
              Cluster
            </DialogButton>
            <Button busy={work.isPending} onClick={rewrite}>
              Rewrite now
            </Button>
          </div>
        )}
      </div>
      <Failure error={work.error} />
      {advice.length === 0 && <Notice>No advice: its layout suits the last week's queries.</Notice>}
      {advice.map((each) => {
        const [label, follow] = remedy(each);
        return (
          <Notice key={each.reason} tone="accent">
            <div className="row spread">
              {each.reason}
              {changes && (
                <Button busy={work.isPending} onClick={follow}>
                  {label}
                </Button>
              )}
            </div>
          </Notice>
        );
      })}
      <div className="layout-figures">
        <Section
          title="Ranges of the files"
          description="Each bar is a file. A look-up opens every file that spans its value."
          actions={
            <Select
              aria-label="Column to draw"
              options={columns.map((it) => it.column)}
              value={column}
              onChange={setChosen}
            />
          }
        >
          <FileRanges place={place} column={column} />
        </Section>
        <Section title="Cost of a look-up" description="With the last week's filters.">
          <DataTable
            label="Cost of a look-up"
            rows={columns}
            columns={{
              column: (it) => it.column,
              "files opened": ({ filesOpened }) => formatCount(filesOpened),
              filters: ({ filters }) => formatCount(filters),
            }}
            numbers={["files opened", "filters"]}
          />
        </Section>
      </div>
    </>
  );
}
