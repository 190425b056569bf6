/** The findings of integrity checks, and the events that changes in them raise. */
import type { Queryable } from "@lakehouse/database";
import type { Finding as Found } from "@lakehouse/ducklake";

export type Finding = Omit<Found, "examples">;

export interface IntegrityRecord {
  project: string;
  checked_at: Date;
  /** Why the last check failed. The fields below are then from the last check that completed. */
  unknown: string | null;
  known_at: Date | null;
  findings: Finding[];
  outside_commits: number;
}

/** Of the projects that have been checked. */
export function integrityRecords(database: Queryable, project = ""): Promise<IntegrityRecord[]> {
  return database.query("SELECT * FROM maintenance.integrity WHERE $1 IN ('', project)", [project]);
}

export const nothingFound = { missingFiles: 0, rowsLost: 0, changedFiles: 0, strangerFiles: 0 };

export function totalOf(findings: Finding[], figure: keyof typeof nothingFound): number {
  return findings.reduce((sum, finding) => sum + finding[figure], 0);
}

const eventNames = { missingFiles: "files_missing", changedFiles: "files_changed", strangerFiles: "strangers_found" };

/** The events that a check raises, each with its table's present figures. Pure. */
export function newsOf(before: Finding[], after: Finding[]): [type: string, Finding][] {
  const [was, is] = [before, after].map((all) => new Map(all.map((finding) => [finding.tableId, finding])));
  return [...new Set([...after, ...before].map(({ tableId }) => tableId))].flatMap((tableId) => {
    const old = was?.get(tableId) ?? nothingFound;
    const now = is?.get(tableId) ?? { ...nothingFound, tableId };
    const grown = (Object.keys(eventNames) as (keyof typeof eventNames)[]).filter((key) => now[key] > old[key]);
    const restored = old.missingFiles > 0 && now.missingFiles === 0 ? ["files_restored"] : [];
    const names = [...grown.map((key) => eventNames[key]), ...restored];
    return names.map((name): [string, Finding] => [`lakehouse.integrity.${name}`, now]);
  });
}

export function figuresOf({ missingFiles, rowsLost, changedFiles, strangerFiles }: Finding) {
  return {
    missingFiles: BigInt(missingFiles),
    rowsLost: BigInt(rowsLost),
    changedFiles: BigInt(changedFiles),
    strangerFiles: BigInt(strangerFiles),
  };
}
