/** Who is signed in, and the project that they are working in. */
import type { Principal, Token } from "@lakehouse/proto/v1";
import { createContext, useContext } from "react";

export interface Workspace {
  me: Principal;
  token: Token;
  projects: string[];
  project: string;
  chooseProject(project: string): void;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export const useWorkspace = (): Workspace => useContext(WorkspaceContext) as Workspace;

/** Whether an owner or a grantee, which is a principal's name or `group:NAME`, stands for this principal. */
export const actsAs = ({ name, groups }: Principal, actor: string): boolean =>
  actor === name || groups.some((group) => actor === `group:${group}`);
