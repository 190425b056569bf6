/** How management calls begin: who is calling, and on what state. */

import type { Call } from "@lakehouse/rpc";
import { findProject } from "../governance/access.ts";
import type { Bearer, Governance } from "../governance/state.ts";
import type { ProjectContext } from "../guard/context.ts";
import type { Catalog } from "./catalog.ts";
import { openContext } from "./open-context.ts";

export interface Caller {
  governance: Governance;
  caller: Bearer;
}

export interface ProjectCaller extends Caller {
  context: ProjectContext;
}

export async function signedIn(catalog: Catalog, call: Call): Promise<Caller> {
  const governance = await catalog.store.current();
  return { governance, caller: await catalog.authenticate(governance, call) };
}

export async function applyCommits(catalog: Catalog, call: Call, project: string): Promise<void> {
  const { governance, caller } = await signedIn(catalog, call);
  await catalog.commits.apply(findProject(governance, caller, project).name);
}

export async function withContext<Given extends Caller>(
  catalog: Catalog,
  given: Given,
  project: string,
): Promise<Given & ProjectCaller> {
  const rules = findProject(given.governance, given.caller, project);
  return { ...given, context: await openContext(catalog, given.governance, rules) };
}

export async function inProject(catalog: Catalog, call: Call, project: string): Promise<ProjectCaller> {
  await applyCommits(catalog, call, project);
  return withContext(catalog, await signedIn(catalog, call), project);
}
