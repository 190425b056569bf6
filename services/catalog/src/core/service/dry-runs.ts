import type { Call } from "@lakehouse/rpc";
import type { Catalog } from "./catalog.ts";
import { type Command, runCommand } from "./commands.ts";

/**
 * As `runCommand`, but a dry run's transaction is rolled back. So it is checked and answered exactly as the change would be,
 * and leaves no record or event.
 */
export async function runOrTry<Request extends { dryRun: boolean }, Result>(
  catalog: Catalog,
  call: Call,
  run: Command<Request, Result>,
  request: Request,
): Promise<Result> {
  if (!request.dryRun) return runCommand(catalog, call, run, request);
  let tried: { result: Result } | undefined;
  const undone: Command<Request, never> = async (change) => {
    tried = { result: await run(change, request) };
    throw new Error("A dry run is rolled back.");
  };
  return runCommand(catalog, call, undone, request).catch((error) => (tried ? tried.result : Promise.reject(error)));
}
