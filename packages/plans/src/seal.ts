/**
 * A sealed plan is signed with catalog's own key, so that only catalog can make one, and encrypted with a key that
 * only catalog and the executors have, so that the services that carry it can't read it.
 */
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { type Plan, PlanSchema } from "@lakehouse/proto/internal";
import type { Identity } from "@lakehouse/rpc";
import { decrypt, encrypt, keyring, type Settings } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";

export const sealSettings = {
  LAKEHOUSE_PLAN_KEYS: keyring.describe(
    "Keys that encrypt plans, from `lakehouse keys`. The first seals, and any opens. A secret.",
  ),
};

export interface Seal {
  close(plan: Plan): Uint8Array;
  open(sealed: Uint8Array): Plan;
}

const purpose = "plan";
const signatureBytes = 64;

export function createSeal(identity: Identity, { LAKEHOUSE_PLAN_KEYS: keys }: Settings<typeof sealSettings>): Seal {
  return {
    close(plan) {
      const bytes = toBinary(PlanSchema, plan);
      return encrypt(keys, Buffer.concat([identity.sign(purpose, bytes), bytes]));
    },
    open(sealed) {
      const signed = decrypt(keys, sealed);
      const bytes = signed?.subarray(signatureBytes);
      if (signed && bytes && identity.verify("catalog", purpose, bytes, signed.subarray(0, signatureBytes))) {
        return fromBinary(PlanSchema, bytes);
      }
      throw new LakehouseError("PERMISSION_DENIED", "The plan is not one that catalog sealed.", {
        hint: "Check that catalog and query have the same LAKEHOUSE_PLAN_KEYS and public keys.",
      });
    },
  };
}
