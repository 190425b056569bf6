/** What screens use to reach the lake. */
export { cache, noticeSignOut, reloadAll, sessionKey } from "./cache.ts";
export { type Load, useAction, useAll, useCall, useLoad } from "./hooks.ts";
export { finish } from "./jobs.ts";
export { allItems, hasReason, lake } from "./lake.ts";
export { keepFragment, loadSession, type Session, signIn, signOut, tabsKey } from "./session.ts";
