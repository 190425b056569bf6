/** Runs what a statement such as GRANT asks for, by the same commands as the API's. */
import type { Queryable } from "@lakehouse/database";
import type { Shape, TableShape } from "@lakehouse/ducklake";
import { hasReason } from "@lakehouse/runtime/errors";
import type { Commands, PlacedAction } from "../audit/records.ts";
import type { Effects } from "../commits/parts.ts";
import { denied } from "../governance/access.ts";
import type { Bearer } from "../governance/state.ts";
import type { Catalog } from "./catalog.ts";
import type { Change } from "./commands.ts";
import { openContext } from "./open-context.ts";
import type { ProjectCaller } from "./requests.ts";

export type Acting = Change & ProjectCaller;

export type ActionOf<Kind> = Extract<PlacedAction, { kind: Kind }> & { project: string };

export interface Acted {
  warnings?: string[];
  build?: TableShape;
}

// biome-ignore lint/suspicious/noConfusingVoidType: Most handlers have nothing to tell.
type Handler<Kind> = (acting: Acting, action: ActionOf<Kind>) => Promise<Acted | void>;

export type ActionHandlers = { [Kind in PlacedAction["kind"]]?: Handler<Kind> };

export async function runActions(
  catalog: Catalog,
  transaction: Queryable,
  project: string,
  shape: Shape,
  { callerId, actions }: Commands,
): Promise<Effects> {
  const governance = await catalog.store.within(transaction);
  const principal = governance.principals.get(callerId);
  const rules = governance.projects.get(project);
  if (!principal || !rules) throw denied("The statement's principal or project is gone.");
  // Planning has refused a read-only token.
  const caller: Bearer = { ...principal, token: { id: "", kind: "api", readOnly: false, expiresAt: new Date() } };
  const context = { ...(await openContext(catalog, governance, rules)), shape };
  const acting = { catalog, transaction, governance, caller, context, shape };
  const results = await Array.fromAsync(actions, async (action): Promise<Acted> => {
    const handler = catalog.features.map((feature) => feature.actions?.[action.kind]).find(Boolean);
    if (!handler) throw denied("This lake doesn't take that statement.");
    return (await (handler as Handler<typeof action.kind>)(acting, { ...action, project })) ?? {};
  });
  return {
    warnings: [...new Set(results.flatMap(({ warnings = [] }) => warnings))],
    builds: results.flatMap(({ build = [] }) => build),
  };
}

/** For IF EXISTS: lets the failure pass that says there is nothing to change. */
export function unlessMissing(missingOk: boolean): (error: unknown) => undefined {
  return (error) => {
    if (!missingOk || !hasReason(error, "NOT_FOUND")) throw error;
    return undefined;
  };
}
