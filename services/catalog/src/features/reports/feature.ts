/** Keeps the loads and the jobs that ingest and maintenance report, and serves them as system views. */
import type { Feature } from "../../core/service/index.ts";
import { forgetDeleted, reportingApi } from "./handlers.ts";
import { jobsView, loadsView } from "./views.ts";

export const reports: Feature = {
  serves: [reportingApi],
  views: [loadsView, jobsView],
  tasks: [{ what: "forget deleted jobs", pauseMs: 600_000, run: forgetDeleted }],
};
