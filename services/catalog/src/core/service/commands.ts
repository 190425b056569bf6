/**
 * A command is one change of governance. Given a caller and a transaction, it does the check, the change, the audit
 * record and the event. So it behaves the same whoever calls it, and several can share a transaction.
 */

import { deserialize, serialize } from "node:v8";
import type { Queryable } from "@lakehouse/database";
import type { Shape } from "@lakehouse/ducklake";
import type { Call } from "@lakehouse/rpc";
import { hasReason, LakehouseError } from "@lakehouse/runtime/errors";
import { type Act, actAs, recordAct, recordChange } from "../audit/records.ts";
import { requireWritingToken } from "../governance/access.ts";
import type { Catalog } from "./catalog.ts";
import { canonicalJson } from "./definition-versions.ts";
import { claimKey, renewKey } from "./request-keys.ts";
import { applyCommits, type Caller, contextFor, type ProjectCaller, signedIn } from "./requests.ts";

/** A message's own fields. */
export type Fields<Message> = Omit<Message, "$typeName">;

/** The caller and the transaction of a change. `store.beginChange` has run in it, and returned `governance`. */
export interface Change extends Caller {
  catalog: Catalog;
  transaction: Queryable;
  /** The project's, if the change comes among a session's definitions. */
  shape?: Shape;
}

export interface Changing extends Change {
  /** What will be recorded. The command fills in what it has resolved. */
  act: Act;
}

export type ProjectChanging = Changing & ProjectCaller;

export type Command<Request, Result> = (change: Change, request: Request) => Promise<Result>;

/** What each denied command was to do, for the record that is made once its transaction has been rolled back. */
const deniedActs = new WeakMap<Error, Act>();

/** `describe` gives what is recorded even if the command is denied. */
export function command<Request, Result>(
  describe: (request: Request) => Act & { readOnlyOk?: boolean },
  work: (changing: Changing, request: Request) => Promise<Result>,
): Command<Request, Result> {
  return async (change, request) => {
    const { caller, transaction } = change;
    const { readOnlyOk, ...act } = describe(request);
    try {
      if (!readOnlyOk) requireWritingToken(caller);
      await actAs(transaction, caller);
      const result = await work({ ...change, act }, request);
      await recordChange(transaction, caller, act);
      return result;
    } catch (error) {
      if (hasReason(error, "PERMISSION_DENIED")) deniedActs.set(error, act);
      throw error;
    }
  };
}

/** For a change within the project that its request names. */
export function projectCommand<Request extends { project: string }, Result>(
  describe: (request: Request) => Act,
  work: (changing: ProjectChanging, request: Request) => Promise<Result>,
): Command<Request, Result> {
  return command(
    (request) => ({ ...describe(request), project: request.project }),
    async (changing, request) => {
      const opened = await contextFor(changing.catalog, changing, request.project);
      const context = { ...opened, shape: changing.shape ?? opened.shape };
      changing.act.project = context.project.name;
      return work({ ...changing, context }, request);
    },
  );
}

/** A repeat gets the result that was stored with the first change. So a command's result must be plain data. */
async function runOnce<Request, Result>(change: Change, key: string, run: Command<Request, Result>, request: Request) {
  const { catalog, transaction, caller } = change;
  const { claimId, answer } = await claimKey(catalog, transaction, caller, key, canonicalJson(request));
  if (answer) return deserialize(answer) as Result;
  if (!claimId) throw new LakehouseError("CONFLICT", "Another request has this idempotency key. Nothing was applied.");
  const result = await run(change, request);
  await renewKey(catalog, transaction, claimId, serialize(result));
  return result;
}

/** Runs a command in a transaction of its own, for the holder of the call's token, and once for its idempotency key. */
export async function runCommand<Request extends object, Result>(
  catalog: Catalog,
  call: Call,
  run: Command<Request, Result>,
  request: Request,
): Promise<Result> {
  if ("project" in request) await applyCommits(catalog, call, String(request.project));
  const asking = await signedIn(catalog, call);
  try {
    return await catalog.database.transaction(async (transaction) => {
      const governance = await catalog.store.beginChange(transaction);
      const caller = await catalog.authenticate(governance, call, transaction);
      const change = { catalog, governance, caller, transaction };
      return call.idempotencyKey ? runOnce(change, call.idempotencyKey, run, request) : run(change, request);
    });
  } catch (error) {
    const act = deniedActs.get(error as Error);
    const details = { action: act?.action, reason: (error as Error).message };
    if (act) await recordAct(catalog.database, asking.caller, { ...act, action: "lakehouse.change.deny", details });
    throw error;
  }
}

type HandlersOf<Commands> = {
  [Name in keyof Commands]: Commands[Name] extends Command<infer Request, infer Result>
    ? (request: Request, call: Call) => Promise<Result>
    : never;
};

/** The gRPC handlers of the methods that have these commands' names. */
export function commandHandlers<Commands extends Record<string, Command<never, unknown>>>(
  catalog: Catalog,
  commands: Commands,
): HandlersOf<Commands> {
  const handlers = Object.entries(commands).map(([name, run]) => [
    name,
    (request: never, call: Call) => runCommand(catalog, call, run, request),
  ]);
  return Object.fromEntries(handlers);
}
