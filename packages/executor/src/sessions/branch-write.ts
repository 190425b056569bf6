/** Runs a write as a commit to its session's branch. One that fails needs no receipt: the next statement takes it back. */
import type { Queryable } from "@lakehouse/database";
import {
  asEngine,
  type BranchRef,
  type BranchWrite,
  branchViews,
  commitSchemaChange,
  isLedgerRefusal,
  newestSnapshot,
  type Opened,
  openBranch,
} from "@lakehouse/ducklake";
import type { AlterSchema, Write } from "@lakehouse/proto/internal";
import { commitSteps, noteOf, overtaken, type Writer } from "../commit.ts";
import { type Checkout, type Execution, requireFresh } from "../engines.ts";
import type { Result } from "../read.ts";

export interface Written {
  version: number;
  /** The project's, which the write saw. */
  snapshotId: number;
  rowCount: number;
  /** The rows of RETURNING. */
  returned?: Result;
}

/** Changes the branch as part of the write that it is open for. */
export type Amend = (change: (transaction: Queryable) => Promise<void>) => Promise<void>;

const noTargets = ({ plan }: Execution): BranchWrite => ({
  statementId: plan.statementId,
  targets: { names: [], snapshotId: undefined, appends: true },
  sources: [],
});

/** `before` runs first in each try. */
export async function writeToBranch(
  writer: Writer,
  execution: Execution,
  branch: BranchRef,
  {
    write,
    opening = noTargets(execution),
    before,
  }: { write: Write; opening?: BranchWrite; before?: (amend: Amend) => Promise<void> },
): Promise<Written> {
  const { engines, ledger } = writer;
  const { opened, state } = opener(writer, execution, branch, opening, before);
  const only = write.steps[0]?.kind;
  if (only?.case === "alterSchema") {
    const snapshotId = await engines.borrow(opened, "write", () => alterSchema(writer, execution, only.value, state));
    return { version: state.version, snapshotId, rowCount: 0 };
  }
  const run = () => commitSteps(writer, opened, write, { fences: {}, ledger });
  const ending = await engines.gate.pass(execution.signal, run, execution.plan.party);
  if ("failure" in ending) throw ending.failure;
  return { ...ending.seen, version: state.version, returned: ending.returned };
}

/** For a write that needs an engine, but not DuckLake. Gives the branch's version. */
export async function amendBranch(
  writer: Writer,
  execution: Execution,
  branch: BranchRef,
  work: (checkout: Checkout, amend: Amend) => Promise<void>,
): Promise<number> {
  const { opened, state } = opener(writer, execution, branch, noTargets(execution));
  await writer.engines.borrow(opened, "write", (checkout) => work(checkout, state.amend));
  return state.version;
}

interface Open {
  version: number;
  amend: Amend;
}

function opener(
  { ledger }: Writer,
  execution: Execution,
  branch: BranchRef,
  opening: BranchWrite,
  before?: (amend: Amend) => Promise<void>,
): { opened: Execution; state: Open } {
  const state = {} as Open;
  async function open(role: string): Promise<Opened> {
    const opened = await openBranch(ledger, branch, role, opening);
    state.version = opened.version;
    state.amend = (change) =>
      asEngine(ledger, role, change).catch((error) =>
        Promise.reject(isLedgerRefusal(error.message) ? overtaken() : error),
      );
    await before?.(state.amend);
    return opened;
  }
  return { opened: { ...execution, openBranch: open }, state };
}

async function alterSchema({ ledger }: Writer, execution: Execution, step: AlterSchema, { version, amend }: Open) {
  const { id: snapshotId } = await newestSnapshot(ledger, execution.project.name);
  await requireFresh(ledger, execution, snapshotId);
  const { schema, change } = step;
  const wanted = change.case === "newName" ? { newName: change.value } : { comment: change.value ?? "" };
  const note = noteOf({ fences: {}, ledger }, [{ plan: execution.plan, rowCount: 0 }]);
  const place = { project: branchViews, snapshotId: version - 1, schema };
  await amend((transaction) => commitSchemaChange(transaction, place, wanted, note));
  return snapshotId;
}
