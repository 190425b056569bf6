import type { ExecutionService } from "@lakehouse/proto/internal";
import type { Handlers } from "@lakehouse/rpc";
import type { Executor } from "./executor.ts";

export function executionHandlers(executor: Executor): Handlers<typeof ExecutionService> {
  return {
    async *runPlan({ sealedPlan }, { signal }) {
      const result = await executor.run(sealedPlan, signal);
      let outcome: typeof result.outcome | undefined = result.outcome;
      for await (const data of result.data) {
        yield { outcome, data };
        outcome = undefined;
      }
      if (outcome) yield { outcome };
    },
    resolveWrite: async ({ sealedPlan }) => ({ outcome: await executor.resolve(sealedPlan) }),
  };
}
