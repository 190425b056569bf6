import { executorSettings } from "@lakehouse/executor/settings";
import { identitySettings, serverSettings } from "@lakehouse/rpc";
import { logSettings } from "@lakehouse/runtime";
import { sparkSettings } from "./spark/settings.ts";

export const settings = {
  ...serverSettings,
  ...identitySettings,
  ...executorSettings,
  ...sparkSettings,
  ...logSettings,
};
