/** Passes a service's calls on as they are. */
import type { DescService } from "@bufbuild/protobuf";
import { isChange } from "@lakehouse/rest";
import { type AnyHandler, type Channel, createClient, type Implementation, isAnswerLost } from "@lakehouse/rpc";
import { LakehouseError } from "@lakehouse/runtime/errors";

/** Each method goes to `channel`, unless it is among those that have another owner. */
export function forward(
  service: DescService,
  channel: Channel,
  other?: { methods: string[]; channel: Channel },
): Implementation {
  const handlers = service.methods.map((method): [string, AnyHandler] => {
    const owner = other?.methods.includes(method.localName) ? other.channel : channel;
    const client = createClient(service, owner) as unknown as Record<string, AnyHandler>;
    const handler = client[method.localName] as AnyHandler;
    return [
      method.localName,
      isChange(method) ? (input, call) => (handler(input, call) as Promise<unknown>).catch(doubt) : handler,
    ];
  });
  return { service, handlers: Object.fromEntries(handlers) };
}

/** Reports a lost reply to a change as OUTCOME_UNKNOWN: told to "try again", a client could apply an import twice. */
export function doubt(error: unknown): never {
  if (!isAnswerLost(error)) throw error;
  throw new LakehouseError(
    "OUTCOME_UNKNOWN",
    "A service of the lake stopped before it answered. The call may have taken effect.",
    {
      hint: "Look before you send it again. With an idempotency key it is safe to send it again.",
      cause: error,
    },
  );
}
