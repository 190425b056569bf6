/** An installed package has its code. It gets the rest when it first runs a lake. */
import { delimiter, join } from "node:path";
import { engineExtensions } from "../setup/extensions.js";
import { meetAll } from "../setup/needs.js";
import { postgresFor } from "../setup/programs.js";
import { tools } from "../setup/shell.js";

/** @param {string} purpose */
export async function setUp(purpose) {
  const { env } = process;
  const ownExtensions = !env.LAKEHOUSE_EXTENSION_DIR;
  env.LAKEHOUSE_EXTENSION_DIR ||= join(tools, "extensions");
  env.PATH += delimiter + join(tools, "postgres/bin");
  if (purpose === "client") return;
  if (ownExtensions) await meetAll(engineExtensions);
  if (purpose !== "serve") await meetAll(await postgresFor(purpose));
}
