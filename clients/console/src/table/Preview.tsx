import { TableKind } from "@lakehouse/proto/v1";
import { Rows3 } from "lucide-react";
import { lake, useLoad } from "../api/index.ts";
import { Grid } from "../results/Grid.tsx";
import { counted } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/index.ts";
import type { Subject } from "./subject.ts";

const rowCount = 100;

/** The first rows, as the caller gets them or, for an owner, as `previewAs` would. */
export function Preview({ table, place: { project }, sqlName, previewAs }: Subject & { previewAs?: string }) {
  const rows = useLoad(["preview", project, sqlName, previewAs], (call) =>
    lake.query(`SELECT * FROM ${sqlName} LIMIT ${rowCount}`, { project, previewAs, ...call }),
  );
  return (
    <Loaded load={rows}>
      {(result) =>
        result.rows.length === 0 ? (
          <Empty icon={Rows3} title="No rows">
            Either it has none, or a policy hides them. INSERT or an import adds some.
          </Empty>
        ) : (
          <div className="preview">
            <Grid key={result.statementId} label="Preview" result={result} />
            <small>
              {(result.rows.length === rowCount || result.truncated) && "The first "}
              {counted(result.rows.length, "row")}
              {table.kind !== TableKind.MOUNTED && `, at version ${result.snapshotId}`}
            </small>
          </div>
        )
      }
    </Loaded>
  );
}
