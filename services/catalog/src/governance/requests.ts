/** How management calls begin: who is calling, on what state, and for a change, in which transaction. */
import type { Queryable } from "@lakehouse/database/database";
import type { Call } from "@lakehouse/rpc/server";
import { hasReason } from "@lakehouse/runtime/errors";
import { type Act, actAs, recordAct, recordChange } from "../audit/records.ts";
import type { Catalog } from "../catalog.ts";
import { type Lake, openLake } from "../guard/lake.ts";
import { findProject, requireWritingToken } from "./access.ts";
import type { Bearer, Governance } from "./state.ts";

export interface Caller {
  governance: Governance;
  caller: Bearer;
}

export interface ProjectCaller extends Caller {
  lake: Lake;
}

export interface Changing {
  transaction: Queryable;
  /** What will be recorded. The change fills in what it has resolved. */
  act: Act;
}

export async function signedIn(catalog: Catalog, call: Call): Promise<Caller> {
  const governance = await catalog.store.current();
  return { governance, caller: await catalog.authenticate(governance, call) };
}

async function settled(catalog: Catalog, call: Call, project: string): Promise<void> {
  const { governance, caller } = await signedIn(catalog, call);
  await catalog.settler.settle(findProject(governance, caller, project).name);
}

async function withLake<Given extends Caller>(
  catalog: Catalog,
  given: Given,
  project: string,
): Promise<Given & ProjectCaller> {
  return {
    ...given,
    lake: await openLake(catalog, given.governance, findProject(given.governance, given.caller, project)),
  };
}

export async function inProject(catalog: Catalog, call: Call, project: string): Promise<ProjectCaller> {
  await settled(catalog, call, project);
  return withLake(catalog, await signedIn(catalog, call), project);
}

/** Makes a change, its audit record and its event in one transaction. One that is denied is recorded too. */
export async function change<T>(
  catalog: Catalog,
  call: Call,
  { readOnlyOk, ...act }: Act & { readOnlyOk?: boolean },
  work: (changing: Caller & Changing) => Promise<T>,
): Promise<T> {
  const asking = await signedIn(catalog, call);
  try {
    return await catalog.database.transaction(async (transaction) => {
      const governance = await catalog.store.beginChange(transaction);
      const caller = await catalog.authenticate(governance, call, transaction);
      if (!readOnlyOk) requireWritingToken(caller);
      await actAs(transaction, caller);
      const result = await work({ governance, caller, transaction, act });
      await recordChange(transaction, caller, act);
      return result;
    });
  } catch (error) {
    if (hasReason(error, "PERMISSION_DENIED")) {
      const denial = {
        ...act,
        action: "lakehouse.change.deny",
        details: { action: act.action, reason: error.message },
      };
      await recordAct(catalog.database, asking.caller, denial);
    }
    throw error;
  }
}

export async function changeProject<T>(
  catalog: Catalog,
  call: Call,
  act: Act & { project: string },
  work: (changing: ProjectCaller & Changing) => Promise<T>,
): Promise<T> {
  await settled(catalog, call, act.project);
  return change(catalog, call, act, async (changing) => {
    const opened = await withLake(catalog, changing, act.project);
    changing.act.project = opened.lake.project.name;
    return work(opened);
  });
}
