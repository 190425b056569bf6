/** How management calls begin: who is calling, and on what state. */

import type { Call } from "@lakehouse/rpc/server";
import { findProject } from "../governance/access.ts";
import type { Bearer, Governance } from "../governance/state.ts";
import type { Lake } from "../guard/lake.ts";
import type { Catalog } from "./catalog.ts";
import { openLake } from "./open-lake.ts";

export interface Caller {
  governance: Governance;
  caller: Bearer;
}

export interface ProjectCaller extends Caller {
  lake: Lake;
}

export async function signedIn(catalog: Catalog, call: Call): Promise<Caller> {
  const governance = await catalog.store.current();
  return { governance, caller: await catalog.authenticate(governance, call) };
}

export async function settled(catalog: Catalog, call: Call, project: string): Promise<void> {
  const { governance, caller } = await signedIn(catalog, call);
  await catalog.settler.settle(findProject(governance, caller, project).name);
}

export async function withLake<Given extends Caller>(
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
