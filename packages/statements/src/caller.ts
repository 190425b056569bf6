/** Who is calling. Only catalog knows, so the token is passed on to it. */
import type { CallerService, DescribeCallerResponse, ProjectRef } from "@lakehouse/proto/internal";
import type { Call, Client } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";

export type Caller = DescribeCallerResponse & { project: ProjectRef };

export async function describeCaller(
  { callers }: { callers: Client<typeof CallerService> },
  project: string,
  call: Call,
): Promise<Caller> {
  const caller = await callers.describeCaller({ project }, call);
  return { ...caller, project: named(caller.project) };
}

export function named(project: ProjectRef | undefined): ProjectRef {
  if (!project) throw new Error("Catalog named no project.");
  return project;
}

export function requireWritingToken({ readOnly }: Caller): void {
  if (readOnly) throw new LakehouseError("PERMISSION_DENIED", "This token is read-only.");
}

export function mayWrite({ tables }: Caller, target: string): boolean {
  return tables.some((table) => table.target === target && table.writable);
}
