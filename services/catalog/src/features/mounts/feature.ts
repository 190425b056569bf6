import type { Feature } from "../../core/service/index.ts";
import { checkRemotes, suspectRemotes } from "./health.ts";
import { importWork } from "./import-work.ts";
import { mountWork } from "./mount-work.ts";
import { icebergWork } from "./publish-work.ts";
import { remoteApi, setRemoteApi } from "./remotes.ts";

export const mounts: Feature = {
  serves: [remoteApi, setRemoteApi],
  plans: { mount: mountWork, importDataset: importWork, publishIceberg: icebergWork },
  tasks: [{ what: "check remotes", pauseMs: 1000, run: checkRemotes }],
  onOutcomes: suspectRemotes,
};
