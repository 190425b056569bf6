import { type MaterializedView, RefreshOutcome } from "@lakehouse/proto/v1";
import { formatTime } from "../ui/format.ts";
import { Notice } from "../ui/index.ts";

/** Says so if a materialized view's rows are not what its query would give now. */
export function Freshness({ view: { outcome, stale, error, rebuildTime } }: { view: MaterializedView }) {
  const failed = outcome === RefreshOutcome.FAILED;
  if (!failed && !stale) return null;
  return (
    <Notice tone={failed ? "danger" : "warning"}>
      <strong>{failed ? "Its last refresh failed." : "It is stale."}</strong>{" "}
      {rebuildTime && `Its rows are those of ${formatTime(rebuildTime)}.`}
      <p>{failed ? error?.message : "Its query, or what that reads, has changed since."}</p>
    </Notice>
  );
}
