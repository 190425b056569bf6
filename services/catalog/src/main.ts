/** The catalog service: it knows who may do what, turns statements into plans, and keeps the record. */
import { openDatabase } from "@lakehouse/database/database";
import { migrate } from "@lakehouse/database/migrate";
import { type Bus, openBus } from "@lakehouse/events/bus";
import { createSeal } from "@lakehouse/plans/seal";
import { PlanningService } from "@lakehouse/proto/lakehouse/internal/v1/planning_pb";
import { AuditService } from "@lakehouse/proto/lakehouse/v1/audit_pb";
import { IdentityService } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { PolicyService } from "@lakehouse/proto/lakehouse/v1/policies_pb";
import { ProjectService } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { HistoryService } from "@lakehouse/proto/lakehouse/v1/statements_pb";
import { createIdentity } from "@lakehouse/rpc/identity";
import { type Implementation, implement, startRpcServer } from "@lakehouse/rpc/server";
import { createLog } from "@lakehouse/runtime/log";
import { repeat } from "@lakehouse/runtime/repeat";
import { type RunningService, startService } from "@lakehouse/runtime/service";
import { type Environment, readSettings } from "@lakehouse/runtime/settings";
import { auditHandlers, historyHandlers } from "./audit/handlers.ts";
import type { Catalog } from "./catalog.ts";
import { publishEvents } from "./events/publish.ts";
import { createGovernanceStore } from "./governance/store.ts";
import { startParser } from "./guard/parser.ts";
import { createAuthenticator } from "./identity/authenticate.ts";
import { bootstrap } from "./identity/bootstrap.ts";
import { groupHandlers } from "./identity/groups.ts";
import { principalHandlers } from "./identity/principals.ts";
import { tokenHandlers } from "./identity/tokens.ts";
import { createSettler } from "./lake/settle.ts";
import { createShapes } from "./lake/shapes.ts";
import { planningHandlers } from "./planning/handlers.ts";
import { reachHandlers } from "./policies/reach.ts";
import { tablePolicyHandlers } from "./policies/table-policies.ts";
import { tagPolicyHandlers } from "./policies/tag-policies.ts";
import { tagHandlers } from "./policies/tags.ts";
import { grantHandlers } from "./projects/grants.ts";
import { projectHandlers } from "./projects/projects.ts";
import { settings as declared } from "./settings.ts";

export function startCatalog(environment: Environment, shared: { bus?: Bus } = {}): Promise<RunningService> {
  const settings = readSettings(declared, environment);
  const log = createLog("catalog", settings.LAKEHOUSE_LOG_LEVEL);
  const identity = createIdentity("catalog", settings);
  return startService(log, async (shutdown) => {
    const database = openDatabase(settings.LAKEHOUSE_DATABASE_URL);
    const ledger = openDatabase(settings.LAKEHOUSE_DUCKLAKE_READ_URL, { size: 6 });
    shutdown.add("the databases", () => Promise.all([database.close(), ledger.close()]));
    await migrate(database, "catalog", new URL("../migrations/", import.meta.url));

    const parser = startParser(settings);
    shutdown.add("the parsers", parser.stop);
    const store = createGovernanceStore(database);
    const shapes = createShapes(ledger);
    const settler = createSettler({ database, ledger, shapes, store, settings });
    const authenticate = createAuthenticator(database, store);
    const catalog: Catalog = { settings, log, database, ledger, store, authenticate, shapes, settler, parser };
    await bootstrap(catalog);

    const bus = shared.bus ?? openBus(settings, log);
    if (!shared.bus) shutdown.add("the bus", () => bus.close());
    shutdown.add("settling", repeat("settle commits", 500, log, settler.settleAll));
    shutdown.add(
      "publishing",
      repeat("publish events", 250, log, () => publishEvents(database, bus)),
    );

    const planning = planningHandlers(catalog, createSeal(identity, settings));
    const implementations = [
      implement(PlanningService, planning, { callers: ["gateway", "ingest"] }),
      ...management(catalog),
    ];
    return startRpcServer({ settings, implementations, log, identity });
  });
}

function management(catalog: Catalog): Implementation[] {
  const gateway = { callers: ["gateway"] };
  const policies = {
    ...tablePolicyHandlers(catalog),
    ...tagHandlers(catalog),
    ...tagPolicyHandlers(catalog),
    ...reachHandlers(catalog),
  };
  return [
    implement(HistoryService, historyHandlers(catalog), gateway),
    implement(AuditService, auditHandlers(catalog), gateway),
    implement(
      IdentityService,
      { ...principalHandlers(catalog), ...groupHandlers(catalog), ...tokenHandlers(catalog) },
      gateway,
    ),
    implement(ProjectService, { ...projectHandlers(catalog), ...grantHandlers(catalog) }, gateway),
    implement(PolicyService, policies, gateway),
  ];
}
