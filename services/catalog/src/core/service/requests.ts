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

export async function contextFor(catalog: Catalog, asking: Caller, project: string): Promise<ProjectContext> {
  return openContext(catalog, asking.governance, findProject(asking.governance, asking.caller, project));
}

export async function inProject(catalog: Catalog, call: Call, project: string): Promise<ProjectCaller> {
  await applyCommits(catalog, call, project);
  const asking = await signedIn(catalog, call);
  return { ...asking, context: await contextFor(catalog, asking, project) };
}
