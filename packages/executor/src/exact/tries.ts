/**
 * A write is first tried with its values as they are. If it meets one that DuckLake would change, it is rolled back and
 * tried again with stand-ins for that kind. `stand-ins.ts`, among the engine's faults, says what they are.
 */
import { tokenInValue } from "@lakehouse/ducklake";
import { isEngineError } from "@lakehouse/engine";
import { alarms, chooseStandIns, explainUnstorable, type Kind, type StandIns } from "@lakehouse/engine/faults";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Execution } from "../engines.ts";

class StandInsNeeded extends Error {
  readonly kind: Kind;

  constructor(kind: Kind) {
    super(`The write needs stand-ins of the kind "${kind}".`);
    this.kind = kind;
  }
}

export function withStandIns<Given extends Execution, T>(
  execution: Given,
  tryWrite: (execution: Given) => Promise<T>,
): Promise<T> {
  async function tryWith(kinds: Kind[]): Promise<T> {
    try {
      return await tryWrite({ ...execution, standIns: chooseStandIns(kinds, tokenInValue) });
    } catch (error) {
      const message = isEngineError(error) ? error.message : "";
      if (message.includes(alarms.zeroTaken))
        throw new LakehouseError("STALE_PLAN", "The write must choose another stand-in.");
      const needed = standInsWantedBy(error);
      if (!needed || kinds.includes(needed)) throw explainUnstorable(message) ?? error;
      return tryWith([...kinds, needed]);
    }
  }
  return tryWith(execution.plan.meetsTemplateTokens ? ["token"] : []);
}

/** If this error means that the write must be retried with stand-ins, the kind that it needs. */
export function standInsWantedBy(error: unknown): Kind | undefined {
  if (error instanceof StandInsNeeded) return error.kind;
  return isEngineError(error) && error.message.includes(alarms.negativeZero) ? "zero" : undefined;
}

export function standInsOf({ standIns }: Execution): StandIns {
  if (!standIns) throw new Error("Only a write has stand-ins.");
  return standIns;
}

/** Unless this try already uses stand-ins of that kind, throws so that `withStandIns` retries with them. */
export function requireStandIns(execution: Execution, kind: Kind): void {
  if (!standInsOf(execution).kinds.includes(kind)) throw new StandInsNeeded(kind);
}
