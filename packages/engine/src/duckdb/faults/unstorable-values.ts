/** The rare values that have no stand-in. A write of one is refused, with a hint that names a type that can hold it. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { unencodable } from "./variant-encoding.ts";

/** What to tell the caller, if the engine's message is about such a value. */
export function explainUnstorable(message: string): LakehouseError | undefined {
  if (message.includes("Could not convert Timestamp(S) to Timestamp(US)")) {
    return new LakehouseError("INVALID_VALUE", "Parquet can't hold an infinite TIMESTAMP_S.", {
      hint: "Use TIMESTAMP or TIMESTAMP_MS, which can be infinite.",
    });
  }
  if (!message.includes(unencodable)) return undefined;
  return new LakehouseError("INVALID_VALUE", unencodable, {
    hint: "Cast that part to DECIMAL(38,0), TIMESTAMP or VARCHAR, or use a JSON column.",
  });
}
