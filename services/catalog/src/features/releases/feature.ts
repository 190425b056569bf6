/** Lets the keepers of a policy release what was built from its table. The core applies releases, and ends them. */
import type { Feature } from "../../core/service/index.ts";
import { releaseActions, releaseApi } from "./handlers.ts";

export const releases: Feature = { serves: [releaseApi], actions: releaseActions };
