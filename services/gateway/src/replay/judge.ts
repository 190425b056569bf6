/** Holds a read's two reruns against its record, and says what explains a difference. Pure. */
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Circumstances, Outcome } from "@lakehouse/proto/internal";
import { ReplayCause as Cause, type RerunSchema, ReplayVerdict as Verdict } from "@lakehouse/proto/v1";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";

export interface Original {
  fingerprint: string;
  snapshotId: bigint;
  circumstances: Circumstances;
  hasParameters: boolean;
}

export interface Ran {
  statementId: string;
  outcome: Outcome;
  circumstances?: Circumstances;
}

export type Run = Ran | LakehouseError;

type Rerun = MessageInitShape<typeof RerunSchema>;
export type Judgement = Record<"atSnapshot" | "today", Rerun>;
type Reason = [cause: Cause, text: string];

const reasons = {
  data: [Cause.DATA, "The data has moved on."],
  grants: [Cause.GRANTS, "Today's grants don't let you read it, or it is gone."],
  policies: [Cause.POLICIES, "The policies that apply to you have changed."],
  lookUp: [Cause.POLICIES, "A policy looks up other tables, and reads them as they are today."],
  views: [Cause.VIEWS, "A view that it reads has been redefined."],
  unversioned: [Cause.HISTORY, "It reads a listing or a mount, which has no history."],
  volatile: [Cause.NONDETERMINISM, "It isn't deterministic: it depends on the clock or on chance."],
  order: [
    Cause.NONDETERMINISM,
    "It may not be deterministic: a limit, an aggregate or a float can depend on the order in which rows are met.",
  ],
  ties: [Cause.NONDETERMINISM, "Its ORDER BY may leave ties."],
  parameters: [Cause.PARAMETERS, "The parameters may not be those that it had."],
} satisfies Record<string, Reason>;

const when = (holds: boolean, reason: Reason): Reason[] => (holds ? [reason] : []);

const told = (given: Reason[]): Rerun => ({
  causes: [...new Set(given.map(([cause]) => cause))],
  explanation: given.map(([, text]) => text).join(" "),
});

export function notRun(explanation: string, ...causes: Cause[]): Judgement {
  const rerun = { verdict: Verdict.NOT_RUN, causes, explanation };
  return { atSnapshot: rerun, today: rerun };
}

export function judge(original: Original, past: Run, today: Run): Judgement {
  return {
    atSnapshot:
      past instanceof LakehouseError ? failed(past) : compared(original, past, () => suspects(original, past)),
    today:
      today instanceof LakehouseError
        ? failed(today, !(past instanceof LakehouseError))
        : compared(original, today, () => suspectsToday(original, past, today)),
  };
}

function verdictOn({ fingerprint }: Original, { outcome }: Ran): Verdict {
  if (outcome.fingerprint === fingerprint) return Verdict.SAME;
  return outcome.fingerprint.split("-")[0] === fingerprint.split("-")[0] ? Verdict.REORDERED : Verdict.DIFFERENT;
}

function compared(original: Original, ran: Ran, explain: () => Reason[]): Rerun {
  const verdict = verdictOn(original, ran);
  const { fingerprint, rowCount } = ran.outcome;
  const rerun = { verdict, statementId: ran.statementId, fingerprint, rowCount };
  if (verdict === Verdict.SAME) return rerun;
  const found = explain();
  return {
    ...rerun,
    ...(found.length > 0 ? told(found) : { explanation: "Nothing that Lakehouse knows of explains it." }),
  };
}

/** `ranInPast`: today's grants reach it as it was, so it is the table that has changed. */
function failed(error: LakehouseError, ranInPast = false): Rerun {
  const refused = hasReason(error, "TABLE_NOT_FOUND", "PERMISSION_DENIED", "NOT_FOUND");
  const changed = ranInPast && hasReason(error, "TABLE_NOT_FOUND", "INVALID_STATEMENT", "INVALID_VALUE");
  const expired = hasReason(error, "VERSION_NOT_FOUND");
  const found: Reason[] = changed
    ? [reasons.data]
    : expired
      ? [[Cause.HISTORY, "Its past can't be read."]]
      : when(refused, reasons.grants);
  const { causes, explanation } = told(found);
  return {
    verdict: Verdict.FAILED,
    statementId: error.statementId,
    causes,
    explanation: `${explanation} ${error.message}`.trim(),
  };
}

function changedRules({ circumstances: then }: Original, { circumstances: now }: Ran): Reason[] {
  return [
    ...when(now?.policiesDigest !== then.policiesDigest, reasons.policies),
    ...when(now?.viewsDigest !== then.viewsDigest, reasons.views),
  ];
}

/** For a difference on the same data. What only might explain it is named when nothing else does. */
function suspects(original: Original, ran: Ran): Reason[] {
  const { volatile, unversioned, policyLooksUp, orderSensitive } = original.circumstances;
  const likely = [
    ...changedRules(original, ran),
    ...when(volatile, reasons.volatile),
    ...when(unversioned, reasons.unversioned),
  ];
  if (likely.length > 0) return likely;
  if (verdictOn(original, ran) === Verdict.REORDERED) return [reasons.ties];
  const { truncated, columns } = ran.outcome;
  return [
    ...when(original.hasParameters, reasons.parameters),
    ...when(policyLooksUp, reasons.lookUp),
    ...when(orderSensitive || truncated || columns.some(({ type }) => /FLOAT|DOUBLE/.test(type)), reasons.order),
  ];
}

function suspectsToday(original: Original, past: Run, today: Ran): Reason[] {
  const { volatile, unversioned } = original.circumstances;
  const others = suspects(original, today);
  if (today.outcome.snapshotId === original.snapshotId && !unversioned) return others;
  const moved = [reasons.data, ...when(verdictOn(original, today) === Verdict.REORDERED, reasons.ties)];
  if (past instanceof LakehouseError) return volatile || changedRules(original, today).length > 0 ? others : moved;
  if (verdictOn(original, past) === Verdict.SAME) return [...moved, ...changedRules(original, today)];
  // Both reruns had today's rules, so only the data can set them apart.
  const apart = past.outcome.fingerprint !== today.outcome.fingerprint && !volatile;
  return [...others, ...when(apart, reasons.data)];
}
