/** Knows whose each session is, which gateway holds it, and when it ends. The gateway knows what happens in one. */
import type { Feature } from "../../core/service/index.ts";
import { forgetEnded } from "./endings.ts";
import { sessionApi } from "./handlers.ts";
import { leaseApi } from "./leases.ts";
import { sessionSettings } from "./settings.ts";
import { sessionsView } from "./view.ts";

export const sessions: Feature = {
  settings: sessionSettings,
  serves: [sessionApi, leaseApi],
  views: [sessionsView],
  tasks: [{ what: "forget ended sessions", pauseMs: 60_000, run: forgetEnded }],
};
