import { expect, test } from "vitest";
import { type Claims, personOf } from "./person.ts";

const groupsOf = (claims: Claims, claim = "groups") =>
  personOf({ iat: 0, ...claims }, { LAKEHOUSE_OIDC_GROUPS_CLAIM: claim, LAKEHOUSE_OIDC_TRUST_EMAIL: false }).groups;

test("no claim means no groups", () => {
  expect(groupsOf({})).toEqual([]);
});

test.each([{ _claim_names: { groups: "src1" } }, { hasgroups: true }])("%j is not taken for no groups", (overage) => {
  expect(() => groupsOf(overage)).toThrow("left your groups out");
  expect(groupsOf({ ...overage, groups: ["Sales"] })).toEqual(["sales"]);
  expect(groupsOf({ ...overage, roles: ["finance"] }, "roles")).toEqual(["finance"]);
  expect(groupsOf(overage, "roles")).toEqual([]);
});
