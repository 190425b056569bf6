/** Tells the services beside catalog who is calling them. */

import { CallerService } from "@lakehouse/proto/internal";
import { mayReadReports, oversees } from "../../core/governance/access.ts";
import { inProject, serve } from "../../core/service/index.ts";
import { tableAccess, writesSomeSchema } from "./table-access.ts";
import { authorizeWork } from "./work-rules.ts";

export const callerApi = serve(CallerService, { callers: ["ingest", "maintenance"] }, (catalog) => ({
  async describeCaller(request, call) {
    const asking = await inProject(catalog, call, request.project);
    const { caller } = asking;
    const { project } = asking.context;
    return {
      project: { name: project.name, bucket: project.bucket },
      id: caller.id,
      name: caller.name,
      readOnly: caller.token.readOnly,
      writer: writesSomeSchema(asking),
      readsReports: mayReadReports(caller, project),
      tables: tableAccess(asking),
      administrator: caller.administrator,
      overseer: oversees(caller),
    };
  },

  async authorizeWork({ project, work }, call) {
    const asking = await inProject(catalog, call, project);
    const { id, name } = asking.caller;
    return { project: asking.context.project.name, id, name, ...authorizeWork(asking, work) };
  },
}));
