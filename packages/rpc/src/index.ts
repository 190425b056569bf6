export { bearerToken, type Call } from "./call.ts";
export { callerSettings, openLocalChannel } from "./channel.ts";
export {
  type Channel,
  type Client,
  createClient,
  isAnswerLost,
  isTransportFailure,
  openChannel,
  reach,
} from "./client.ts";
export type { AnyHandler, Implementation } from "./handlers.ts";
export { createIdentity, type Identity, identitySettings } from "./identity.ts";
export { inProcessPrefix } from "./in-process.ts";
export { generateServiceKeys } from "./keys.ts";
export { pageByKey, pageByPosition } from "./paging.ts";
export { type Handlers, implement, implementPart, joinParts, serverSettings, startRpcServer } from "./server.ts";
export { cancelled, reportFailure, toWireError } from "./status.ts";
export { asIs, encode, maxMessageBytes, pathOf } from "./wire.ts";
