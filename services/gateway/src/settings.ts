import { identitySettings } from "@lakehouse/rpc/identity";
import { serverSettings } from "@lakehouse/rpc/server";
import { logSettings, port, publicUrlSettings } from "@lakehouse/runtime/settings";
import { z } from "zod";

const addressOf = (service: string) =>
  z.string().describe(`Where ${service} listens: \`host:port\`, or several with commas between them.`);

export const settings = {
  ...logSettings,
  ...serverSettings,
  ...identitySettings,
  ...publicUrlSettings,
  LAKEHOUSE_HTTP_PORT: port.default(7300).describe("The port for REST. With 0, any free one."),
  LAKEHOUSE_CATALOG_ADDRESS: addressOf("catalog"),
  LAKEHOUSE_QUERY_ADDRESS: addressOf("query"),
  LAKEHOUSE_INGEST_ADDRESS: addressOf("ingest"),
};
