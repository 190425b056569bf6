import { MountService } from "@lakehouse/proto/lakehouse/v1/mounts_pb";
import { implementPart } from "@lakehouse/rpc";
import type { Feature } from "../../core/service/feature.ts";
import { checkRemotes, suspectRemotes } from "./health.ts";
import { importWork } from "./import-work.ts";
import { mountWork } from "./mount-work.ts";
import { icebergWork } from "./publish-work.ts";
import { remoteHandlers } from "./remotes.ts";

export const mounts: Feature = {
  serves(catalog) {
    const { setRemote, ...others } = remoteHandlers(catalog);
    return [
      // Maintenance first checks that the remote doesn't reach the backups.
      implementPart(MountService, { setRemote }, { callers: ["maintenance"] }),
      implementPart(MountService, others, { callers: ["gateway"] }),
    ];
  },
  plans: { mount: mountWork, importDataset: importWork, publishIceberg: icebergWork },
  tasks: [{ what: "check remotes", pauseMs: 1000, run: checkRemotes }],
  onOutcomes: suspectRemotes,
};
