/** What a read's result depends on besides its text and its snapshot, by which a replay explains a difference. Pure. */
import { create } from "@bufbuild/protobuf";
import { orderSensitiveNames, volatileNames } from "@lakehouse/engine";
import { variables } from "@lakehouse/plans";
import { type Circumstances, CircumstancesSchema, type SqlWork } from "@lakehouse/proto/internal";
import type { Read } from "@lakehouse/sql";
import type { Origin } from "../governance/effective-policy.ts";
import type { Request } from "./decision.ts";
import { digestOf } from "./shortcuts.ts";

const shortDigest = (value: unknown): string => digestOf(value).slice(0, 12);

/** The source's other rules, and the key that its secret is under, change nothing here. */
const withoutSchema = ({ inherited, ...rule }: Origin): object => ({ ...rule, row: inherited?.row });

export function circumstancesOf({ expansion, scope }: Request, read: Read, work: SqlWork): Circumstances {
  const { texts, effectivePolicies, views, listing, lookUp } = expansion.influences;
  const mentions = (names: ReadonlySet<string>): boolean =>
    texts.some(({ tokens }) => tokens.some(({ kind, value }) => kind === "word" && names.has(value)));
  const { [variables.user]: _user, [variables.schema]: _schema, ...policyValues } = expansion.variables;
  const policies = effectivePolicies.map(({ filters, masks }) => [
    filters.map(withoutSchema),
    [...masks].map(([column, mask]) => [column, withoutSchema(mask)]),
  ]);
  return create(CircumstancesSchema, {
    searchPath: scope.searchPath,
    delivery: work.delivery,
    dialect: work.dialect,
    timeZone: work.timeZone,
    parameterTypes: work.parameterTypes,
    policiesDigest: policies.length > 0 ? shortDigest([policies, policyValues]) : "",
    viewsDigest: views.length > 0 ? shortDigest(views) : "",
    volatile: mentions(volatileNames) || (read.kind === "query" && !!read.explain),
    orderSensitive: mentions(orderSensitiveNames),
    unversioned:
      listing ||
      read.kind === "history" ||
      expansion.datasets.length > 0 ||
      expansion.scans.some(({ shape }) => expansion.context.session?.own.has(shape)),
    policyLooksUp: lookUp,
  });
}
