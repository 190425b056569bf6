/** Follows the ledger to know when each table last changed, by anyone's commit. */
import type { Queryable } from "@lakehouse/database";
import { shareRuns } from "@lakehouse/runtime";
import { commitsAfter, newestSnapshot, type Snapshot } from "./ledger.ts";

/** A project at one snapshot. */
export interface Versions extends Snapshot {
  /** For each table asked about, a number that changes whenever its rows, files or columns do. */
  tables: number[];
}

/** Returns the versions at `snapshotId` or later. It queries the database only for a snapshot that it hasn't seen. */
export type TableVersions = (project: string, snapshotId: number, tableIds: number[]) => Promise<Versions>;

interface Followed {
  newest: Snapshot;
  /** Where following began, which is the version of every table that hasn't changed since. */
  start: number;
  changed: Map<number, number>;
}

const maxCommits = 2000;

/** The tables that DuckLake's list of a commit's changes names, each with what was done to it. */
export function listedChanges(changes: string): [tableId: number, change: string][] {
  return [...changes.matchAll(/(?:^|,)(\w+):(\d+)(?=,|$)/g)].map(([, change = "", id]) => [Number(id), change]);
}

export function followTableVersions(ledger: Queryable): TableVersions {
  const projects = new Map<string, Followed>();
  const catchUp = shareRuns(async (project) => {
    const followed = projects.get(project);
    const commits = followed ? await commitsAfter(ledger, project, followed.newest.id, maxCommits) : [];
    // Old commits are pruned, so a follower that was idle for long may find a gap.
    const complete = commits.every(({ id }, index) => id === (followed?.newest.id ?? 0) + index + 1);
    if (!followed || !complete || commits.length === maxCommits) {
      const newest = await newestSnapshot(ledger, project);
      return void projects.set(project, { newest, start: newest.id, changed: new Map() });
    }
    for (const { id, shapeId, changes } of commits) {
      for (const [tableId] of listedChanges(changes)) followed.changed.set(tableId, id);
      followed.newest = { id, shapeId };
    }
  });

  return async (project, snapshotId, tableIds) => {
    if ((projects.get(project)?.newest.id ?? -1) < snapshotId) await catchUp(project);
    const { newest, start, changed } = projects.get(project) as Followed;
    return { ...newest, tables: tableIds.map((id) => changed.get(id) ?? start) };
  };
}
