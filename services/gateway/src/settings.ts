import { callerSettings } from "@lakehouse/rpc/channel";
import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { addressOf, logSettings, port, publicUrlSettings } from "@lakehouse/runtime/settings";

export const settings = {
  ...logSettings,
  ...serverSettings,
  ...callerSettings,
  ...identitySettings,
  ...publicUrlSettings,
  LAKEHOUSE_HTTP_PORT: port.default(7300).describe("The port for REST. With 0, any free one."),
  LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
  LAKEHOUSE_QUERY_ADDRESS: addressOf("query"),
  LAKEHOUSE_INGEST_ADDRESS: addressOf("ingest"),
  LAKEHOUSE_MAINTENANCE_ADDRESS: addressOf("maintenance"),
};
