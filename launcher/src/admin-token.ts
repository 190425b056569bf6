/** `lakehouse admin-token`: lets whoever can reach a lake's control database back in. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { issueAdminToken } from "@lakehouse/catalog/main";
import { type Environment, StartupError } from "@lakehouse/runtime";
import { runningControlUrl } from "./databases.ts";
import { keepAdminToken } from "./lake-folder.ts";

/** Gives the new token. A `dev` lake with a Postgres of its own also keeps it in `admin.token`, where the CLI looks. */
export async function recoverAdmin(environment: Environment, email: string | undefined, givenDir: string | undefined) {
  if (environment.LAKEHOUSE_DATABASE_URL && !givenDir) return issueAdminToken(environment, email);
  const dir = resolve(givenDir ?? ".lakehouse");
  const keys = await readFile(join(dir, "keys.json"), "utf8").catch(() => {
    throw new StartupError(`There is no lake in ${dir}. Name its folder with --dir, or run this where catalog runs.`);
  });
  // Nothing shows that a database from the environment is this folder's, so its token is not kept there.
  if (environment.LAKEHOUSE_DATABASE_URL && !existsSync(join(dir, "postgres")))
    return issueAdminToken(environment, email);
  const url = await runningControlUrl(dir, JSON.parse(keys).passwords);
  const issued = await issueAdminToken({ ...environment, LAKEHOUSE_DATABASE_URL: url }, email);
  await keepAdminToken(dir, issued.secret);
  return issued;
}
