/** The query service: it runs plans. */
import { startExecutor } from "@lakehouse/executor/executor";
import { executionHandlers } from "@lakehouse/executor/handlers";
import { ExecutionService } from "@lakehouse/proto/lakehouse/internal/v1/execution_pb";
import { createIdentity } from "@lakehouse/rpc/identity";
import { implement, startRpcServer } from "@lakehouse/rpc/server";
import { createLog } from "@lakehouse/runtime/log";
import { type RunningService, startService } from "@lakehouse/runtime/service";
import { type Environment, readSettings } from "@lakehouse/runtime/settings";
import { settings as declared } from "./settings.ts";
import { startSpark } from "./spark/spark.ts";

export function startQuery(environment: Environment): Promise<RunningService> {
  const settings = readSettings(declared, environment);
  const log = createLog("query", settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity("query", settings);
  return startService(log, async (shutdown) => {
    const spark = await startSpark(settings, log);
    if (spark) shutdown.add("the client of Spark", spark.stop);
    const executor = await startExecutor(settings, identity, spark?.run);
    shutdown.add("the executor", executor.stop);
    const implementations = [
      implement(ExecutionService, executionHandlers(executor), { callers: ["gateway", "ingest", "sharing"] }),
    ];
    const { ducklake, storage } = executor.checks;
    const server = await startRpcServer({ settings, implementations, log, identity });
    return { ...server, needs: { ducklake }, uses: { storage } };
  });
}
