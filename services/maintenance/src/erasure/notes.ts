/** Says what an erasure did not reach. Pure. */

export interface Left {
  copies: string[];
  hiddenCopyCount: number;
  originalsKept: number;
  dropsWaiting: number;
  backups: number;
  strangers: number;
  silentReplicas: number;
  removeLiterals: boolean;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function notesOn(left: Left): string[] {
  const { copies, hiddenCopyCount, originalsKept, dropsWaiting, backups, strangers, silentReplicas } = left;
  const tables = [
    ...copies,
    ...(hiddenCopyCount > 0 ? [`${counted(hiddenCopyCount, "table")} that you may not see`] : []),
  ];
  return [
    originalsKept > 0 &&
      `${counted(originalsKept, "original")} in landing/ or archive/ that may hold the rows. An erasure removes them if it is asked to remove originals.`,
    dropsWaiting > 0 && `${counted(dropsWaiting, "drop")} still to be loaded.`,
    !left.removeLiterals &&
      "literals in the text of earlier statements, in the audit trail and its export, and in saved queries. An erasure removes them if it is asked to remove literals.",
    tables.length > 0 && `tables that were built from these: ${tables.join(", ")}. Erase in each.`,
    strangers > 0 && `${counted(strangers, "file")} in the tables' folders that DuckLake didn't write.`,
    silentReplicas > 0 &&
      `the caches of ${counted(silentReplicas, "replica")} that did not answer. One that still runs empties them when it is back.`,
    "other copies: downloads, tables published to Iceberg, what outside readers and recipients have fetched, and files in reports/ and sandbox/.",
    `backups (this lake keeps ${backups}), a versioned bucket's older objects, and Postgres's own logs. Erase again after a restore.`,
  ].flatMap((text) => (text ? `Not reached: ${text}` : []));
}
