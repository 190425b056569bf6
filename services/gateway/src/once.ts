/**
 * Applies a change at most once for each idempotency key. Catalog keeps the keys, so a repeat may reach any replica.
 * If an answer is lost between services, the claim lapses, and a repeat is told that the outcome is unknown.
 */

import { createHash, type Hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type DescMethod, fromBinary, type Message, toJson } from "@bufbuild/protobuf";
import { RequestKeyService } from "@lakehouse/proto/internal";
import { isChange } from "@lakehouse/rest";
import {
  type AnyHandler,
  type Call,
  type Channel,
  type Client,
  cancelled,
  createClient,
  encode,
  type Implementation,
} from "@lakehouse/rpc";
import { hasReason } from "@lakehouse/runtime/errors";

type Keys = Client<typeof RequestKeyService>;
type Part = Message & { part: { value: unknown } };

const renewalMs = 3000;
const pollMs = 100;

/** Wraps the changing methods, but for those in `except`, whose owners keep the key together with the change. */
export function once(catalog: Channel, { service, handlers }: Implementation, except: Set<DescMethod>): Implementation {
  const keys = createClient(RequestKeyService, catalog);
  const wrapped = service.methods.map((method): [string, AnyHandler] => {
    const handler = handlers[method.localName] as AnyHandler;
    if (!isChange(method) || except.has(method)) return [method.localName, handler];
    return [method.localName, (input, call) => runOnce(keys, method, handler, input, call)];
  });
  return { service, handlers: Object.fromEntries(wrapped) };
}

async function runOnce(keys: Keys, method: DescMethod, handler: AnyHandler, input: unknown, call: Call) {
  const keyless = { ...call, idempotencyKey: undefined };
  if (!call.idempotencyKey || (input as { dryRun?: boolean }).dryRun) return handler(input, keyless);
  // A change that is cancelled halfway has no answer to repeat, so this one goes on when its caller hangs up.
  const signal = new AbortController().signal;
  using claim = openClaim(keys, call, signal);
  const digest = createHash("sha256").update(method.name);

  /** The digest of an upload is known only at its end. A repeat is broken off there, so its owner applies nothing. */
  async function* upload(parts: AsyncIterable<Part>): AsyncGenerator<Part> {
    for await (const each of parts) {
      const { value } = each.part;
      digest.update(value instanceof Uint8Array ? value : encode(method.input, each));
      yield each;
    }
    if (!(await claim.take(digest))) throw cancelled();
  }

  try {
    if (method.methodKind === "unary") {
      digest.update(JSON.stringify(toJson(method.input, input as Message)));
      if (!(await claim.take(digest))) return claim.firstAnswer(method);
    }
    const request = method.methodKind === "unary" ? input : upload(input as AsyncIterable<Part>);
    const answer = await handler(request, { ...keyless, signal });
    await claim.end({ case: "answer", value: encode(method.output, answer as Message) });
    return answer;
  } catch (error) {
    if (!hasReason(error, "OUTCOME_UNKNOWN")) await claim.end({ case: "failed", value: true });
    return claim.firstAnswer(method) ?? Promise.reject(error);
  }
}

function openClaim(keys: Keys, call: Call, signal: AbortSignal) {
  let claimId: string | undefined;
  let first: Uint8Array | undefined;
  let renewal: NodeJS.Timeout | undefined;

  /** A failure is no reason to hide the change's own outcome: the claim then lapses. */
  async function update(outcome?: Parameters<Keys["updateKey"]>[0]["outcome"]): Promise<void> {
    if (claimId) await keys.updateKey({ claimId, outcome }, { requestId: call.requestId }).catch(() => {});
  }

  return {
    /** Waits while an earlier request with the key is running. False if that has been answered. */
    async take(hash: Hash): Promise<boolean> {
      const digest = hash.digest("hex");
      for (;;) {
        const { outcome } = await keys.claimKey({ digest }, { ...call, signal });
        if (outcome.case === "answer") first = outcome.value;
        if (outcome.case === "claimId") {
          claimId = outcome.value;
          renewal = setInterval(update, renewalMs);
        }
        if (outcome.case) return !first;
        await sleep(pollMs, undefined, { signal: call.signal });
      }
    },
    end: update,
    firstAnswer: (method: DescMethod) => first && fromBinary(method.output, first),
    [Symbol.dispose]: () => clearInterval(renewal),
  };
}
