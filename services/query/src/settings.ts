import { executorSettings } from "@lakehouse/executor/settings";
import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { logSettings } from "@lakehouse/runtime/settings";

export const settings = { ...serverSettings, ...identitySettings, ...executorSettings, ...logSettings };
