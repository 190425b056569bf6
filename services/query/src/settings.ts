import { executorSettings } from "@lakehouse/executor/settings";
import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { logSettings } from "@lakehouse/runtime/settings";
import { sparkSettings } from "./spark/settings.ts";

export const settings = {
  ...serverSettings,
  ...identitySettings,
  ...executorSettings,
  ...sparkSettings,
  ...logSettings,
};
