/** What features and the higher layers build on. Those that change governance also import `commands.ts`. */
export { type Api, serve, servePart } from "./api.ts";
export type { Catalog } from "./catalog.ts";
export { type Definition, requireVersion, versionOf } from "./definition-versions.ts";
export { type EncryptedColumn, type Feature, type HandOver, type HandOverPart, settingsOf } from "./feature.ts";
export { currentContext, openContext } from "./open-context.ts";
export { type Caller, inProject, type ProjectCaller, signedIn } from "./requests.ts";
export { type SystemView, textColumns } from "./system-view.ts";
export type { Facts, Idempotency, Work, WorkKind } from "./work.ts";
