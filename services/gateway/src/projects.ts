/** Projects are catalog's, but only query can tell whether a new one's bucket can be used. */
import { ExecutionService, PlanningService } from "@lakehouse/proto/internal";
import { ProjectService } from "@lakehouse/proto/v1";
import { type Channel, createClient, type Handlers } from "@lakehouse/rpc";

export function projectHandlers({
  catalog,
  query,
}: Record<"catalog" | "query", Channel>): Handlers<typeof ProjectService> {
  const projects = createClient(ProjectService, catalog);
  const planning = createClient(PlanningService, catalog);
  const execution = createClient(ExecutionService, query);
  return {
    ...projects,
    async createProject(request, call) {
      const { name, bucket } = request;
      const { sealedPlan } = bucket ? await planning.planRootCheck({ project: { name, bucket } }, call) : {};
      if (sealedPlan?.length)
        await Array.fromAsync(execution.runPlan({ sealedPlan }, { signal: call.signal, requestId: call.requestId }));
      return projects.createProject(request, call);
    },
  };
}
