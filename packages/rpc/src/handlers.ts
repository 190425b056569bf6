/** The types of a service's handlers, derived from its descriptor. */
import type { DescMessage, DescMethod, DescService, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Call } from "./call.ts";

type Awaitable<Value> = Value | Promise<Value>;

/** A handler whose answer has no fields need return nothing. */
type Answer<Out extends DescMessage> = keyof MessageShape<Out> extends keyof Message
  ? unknown
  : MessageInitShape<Out> | Uint8Array;

type Handler<Kind, In extends DescMessage, Out extends DescMessage> = Kind extends "unary"
  ? (request: MessageShape<In>, call: Call) => Awaitable<Answer<Out>>
  : Kind extends "server_streaming"
    ? (request: MessageShape<In>, call: Call) => AsyncIterable<MessageInitShape<Out>>
    : Kind extends "client_streaming"
      ? (requests: AsyncIterable<MessageShape<In>>, call: Call) => Promise<MessageInitShape<Out>>
      : (requests: AsyncIterable<MessageShape<In>>, call: Call) => AsyncIterable<MessageInitShape<Out>>;

/** A unary handler may return encoded bytes. If a request stream is cut off, iterating it throws instead of ending. */
export type Handlers<Service extends DescService> = {
  [Name in keyof Service["method"]]: Service["method"][Name] extends {
    methodKind: infer Kind;
    input: infer In extends DescMessage;
    output: infer Out extends DescMessage;
  }
    ? Handler<Kind, In, Out>
    : never;
};

/** A handler as generic code sees it. Its method's kind says what it takes and gives. */
export type AnyHandler = (input: unknown, call: Call) => unknown;

export interface Implementation {
  service: DescService;
  handlers: Record<string, AnyHandler>;
  /** The services that may call each method. Any of ours, if not given. */
  callers?: Record<string, string[] | undefined>;
}

export function implement<Service extends DescService>(
  service: Service,
  handlers: Handlers<Service>,
  { callers }: { callers?: string[] } = {},
): Implementation {
  const byMethod = Object.fromEntries(service.methods.map(({ localName }) => [localName, callers]));
  return { service, handlers: handlers as Record<string, AnyHandler>, callers: byMethod };
}

/** Implements some of a service's methods. The rest may be in other parts of this server, or on another server. */
export function implementPart<Service extends DescService>(
  service: Service,
  handlers: Partial<Handlers<Service>>,
  options?: { callers?: string[] },
): Implementation {
  return implement(service, handlers as Handlers<Service>, options);
}

/** Merges parts by service. Each method keeps its part's `callers`, and one that no part has is UNIMPLEMENTED. */
export function joinParts(parts: Implementation[]): Implementation[] {
  const unimplemented = (): never => {
    throw new LakehouseError("UNIMPLEMENTED", "Another service answers this method.");
  };
  return [...Map.groupBy(parts, ({ service }) => service)].map(([service, own]) => {
    const handlers: Implementation["handlers"] = {};
    const callers: Implementation["callers"] = {};
    for (const { localName: name } of service.methods) {
      const part = own.find((each) => each.handlers[name]);
      handlers[name] = part?.handlers[name] ?? unimplemented;
      const lists = (part ? [part] : own).map((each) => each.callers?.[name]);
      callers[name] = lists.every((list) => list !== undefined) ? lists.flat() : undefined;
    }
    return { service, handlers, callers };
  });
}

/** Undefined if the calling service may call the method. */
export function refusalOf(
  { callers = {} }: Implementation,
  method: DescMethod,
  caller = "",
): LakehouseError | undefined {
  if (callers[method.localName]?.includes(caller) ?? true) return undefined;
  const mayCallOthers = Object.values(callers).some((allowed) => allowed?.includes(caller));
  const called = mayCallOthers ? method.localName : method.parent.name;
  return new LakehouseError("PERMISSION_DENIED", `The ${caller} service may not call ${called}.`);
}
