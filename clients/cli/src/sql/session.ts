/** The session of a shell or a script. */
import { LakehouseClientError, type Session } from "@lakehouse/client";
import { TransactionState } from "@lakehouse/proto/v1";
import type { Context } from "../context.ts";
import { StatementError } from "../failure.ts";
import { note } from "../output/print.ts";

export function hasEnded(error: unknown): boolean {
  const cause = error instanceof StatementError ? error.cause : error;
  return cause instanceof LakehouseClientError && cause.reason === "SESSION_ENDED";
}

/** Unspecified if the lake doesn't say. */
export function transactionOf({ lake }: Context, { id }: Session): Promise<TransactionState> {
  return lake.sessions.getSession({ id }).then(
    ({ session }) => session?.transaction ?? TransactionState.UNSPECIFIED,
    () => TransactionState.UNSPECIFIED,
  );
}

/** Ends the session, and says whether that rolled a transaction back. */
export async function leave(context: Context, session: Session): Promise<boolean> {
  const transaction = await transactionOf(context, session);
  await session.close();
  const wasOpen = transaction === TransactionState.OPEN || transaction === TransactionState.FAILED;
  if (wasOpen) note("The open transaction was rolled back.");
  return wasOpen;
}
