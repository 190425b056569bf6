/** Works out the lineage of the tables that a lake had before lineage was recorded, and says what came of that. */
import type { Feature } from "../../core/service/index.ts";
import { upgradeApi } from "./handlers.ts";
import { upgradeProjects } from "./replay.ts";

export const upgrade: Feature = {
  serves: [upgradeApi],
  tasks: [{ what: "work out the lineage of earlier tables", pauseMs: 2000, firstPauseMs: 0, run: upgradeProjects }],
};
