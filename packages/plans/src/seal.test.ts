import { randomBytes } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { PlanSchema } from "@lakehouse/proto/lakehouse/internal/v1/plan_pb";
import { createIdentity, generateServiceKeys } from "@lakehouse/rpc";
import { readSettings } from "@lakehouse/runtime";
import { expect, test } from "vitest";
import { createSeal, sealSettings } from "./seal.ts";

const { publicKeys, privateKeys } = generateServiceKeys(["catalog", "query"]);
const [oldKey, newKey] = [randomBytes(32).toString("base64url"), randomBytes(32).toString("base64url")];
const plan = create(PlanSchema, { statementId: "a recognisable text" });
const refusal = "The plan is not one that catalog sealed.";

function sealOf(service: string, ...keys: string[]) {
  const identity = createIdentity(service, {
    LAKEHOUSE_SERVICE_KEY: String(privateKeys[service]),
    LAKEHOUSE_SERVICE_PUBLIC_KEYS: publicKeys,
  });
  return createSeal(identity, readSettings(sealSettings, { LAKEHOUSE_PLAN_KEYS: keys.join() }));
}

test("only a holder of the key reads a plan, also while keys are rotated", () => {
  const sealed = sealOf("catalog", oldKey).close(plan);
  expect(Buffer.from(sealed).includes(plan.statementId)).toBe(false);
  expect(sealOf("query", newKey, oldKey).open(sealed)).toEqual(plan);
  expect(() => sealOf("query", newKey).open(sealed)).toThrow(refusal);
});

test("a service that can read plans can't make one", () => {
  const query = sealOf("query", oldKey);
  expect(() => query.open(query.close(plan))).toThrow(refusal);
});

test("a plan that is changed or cut anywhere is refused", () => {
  const [sealed, query] = [sealOf("catalog", oldKey).close(plan), sealOf("query", oldKey)];
  for (const [index, byte] of sealed.entries()) {
    expect(() => query.open(sealed.with(index, byte ^ 1))).toThrow(refusal);
    expect(() => query.open(sealed.subarray(0, index))).toThrow(refusal);
  }
});
