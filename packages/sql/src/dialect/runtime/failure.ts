import { LakehouseError } from "@lakehouse/runtime/errors";

/** A value that Postgres would refuse too, or whose answer can't be given. */
export function failure(message: string, hint?: string): LakehouseError {
  return new LakehouseError("INVALID_VALUE", message, { hint });
}

export function invalid(type: string, text: string, hint?: string): LakehouseError {
  return failure(`invalid input syntax for type ${type}: "${text.slice(0, 200)}"`, hint);
}
