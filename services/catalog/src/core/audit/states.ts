/** A statement's state, between the API's enum and the word that is stored. */
import { StatementState } from "@lakehouse/proto/lakehouse/v1/statements_pb";

/** Undefined for the unspecified state. */
export function stateName(state: StatementState): string | undefined {
  return Object.entries(StatementState)
    .find(([, value]) => value === state && value > 0)?.[0]
    .toLowerCase();
}

export function stateNamed(name: string): StatementState {
  return StatementState[name.toUpperCase() as keyof typeof StatementState];
}
