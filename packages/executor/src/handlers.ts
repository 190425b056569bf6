import type { ExecutionService } from "@lakehouse/proto/internal";
import type { Handlers } from "@lakehouse/rpc";
import type { Executor } from "./executor.ts";
import { Meter } from "./meter.ts";
import type { Result } from "./read.ts";

export function executionHandlers(executor: Executor): Handlers<typeof ExecutionService> {
  return {
    async *runPlan({ sealedPlan, wantsUsage }, { signal }) {
      const meter = new Meter();
      let result: Result;
      try {
        result = await executor.run(sealedPlan, signal, meter);
      } catch (error) {
        if (wantsUsage) yield { usage: meter.usage };
        throw error;
      }
      let head: object | undefined = { outcome: result.outcome, usage: meter.usage };
      for await (const data of result.data) {
        yield { ...head, data };
        head = undefined;
      }
      if (head) yield head;
    },
    resolveWrite: async ({ sealedPlan }) => ({ outcome: await executor.resolve(sealedPlan) }),
  };
}
