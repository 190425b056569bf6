/** What screens use to reach the lake. */
export { cache, noticeSignOut, reloadAll, sessionKey } from "./cache.ts";
export { absent, hasReason, isConflict, isOutage, isUnanswered } from "./errors.ts";
export { type Load, useAction, useAll, useCall, useLoad, useLoadOnce, useTask } from "./hooks.ts";
export { finish } from "./jobs.ts";
export { type Keys, newId, withKeys } from "./keys.ts";
export { allItems, findItem, lake } from "./lake.ts";
export { keepFragment, loadSession, type Session, signIn, signOut, tabsKey, watchSignIn } from "./session.ts";
