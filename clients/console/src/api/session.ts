/** Signing in and out. The token ends up in a cookie that no script can read, this one included. */
import { LakehouseClientError } from "@lakehouse/client";
import type { GetCallerResponse } from "@lakehouse/proto/v1";
import { lake, stopRequests } from "./lake.ts";

export interface Session {
  caller: GetCallerResponse | undefined;
  singleSignOn: boolean;
  /** The page was opened by an invitation that no longer works. */
  spentInvitation: boolean;
}

async function send(method: string, path: string, headers?: HeadersInit): Promise<Response> {
  const response = await fetch(`/auth/${path}`, { method, headers: headers ?? { "Lakehouse-Session": "1" } });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw error ? new LakehouseClientError(error) : new Error(`The gateway answered with status ${response.status}.`);
}

export const signIn = (token: string) => send("POST", "session", { Authorization: `Bearer ${token}` });

/** Where the browser keeps a principal's open tabs. */
export const tabsKey = (principalId = "") => `lakehouse.tabs.${principalId}`;

/** Tabs can hold anything, so none is left for the next person at this browser. */
function forgetTabs(exceptOf?: string): void {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(tabsKey()) && key !== tabsKey(exceptOf)) localStorage.removeItem(key);
}

export async function signOut(): Promise<void> {
  // One that came after the sign-in had ended would be refused.
  const resume = stopRequests();
  await send("POST", "logout").catch((error) => {
    resume();
    throw error;
  });
  forgetTabs();
  announce("");
}

const signedInKey = "lakehouse.signed-in";

/** Whom this window shows as signed in, once it knows. */
let shown: string | undefined;

/** All windows send the one cookie, so each tells the others whose it has found it to be. */
function announce(signedIn: string): void {
  shown = signedIn;
  localStorage.setItem(signedInKey, signedIn);
}

/** Starts the page afresh when another window has changed who is signed in, or a new invitation is pasted into this one. */
export function watchSignIn(): void {
  function followOtherWindows(): void {
    if (shown === undefined || shown === localStorage.getItem(signedInKey)) return;
    stopRequests();
    location.reload();
  }
  addEventListener("storage", ({ key }) => key === signedInKey && followOtherWindows());
  // A page that comes back from the browser's history has heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && followOtherWindows());
  addEventListener("hashchange", () => invitationInAddress() && location.reload());
}

const fragmentKey = "lakehouse.fragment";

/** A link's SQL is in its fragment, which must outlast the trip to the issuer without being sent there. */
export function keepFragment(): void {
  sessionStorage.setItem(fragmentKey, location.hash);
}

function restoreFragment(): void {
  const fragment = sessionStorage.getItem(fragmentKey);
  sessionStorage.removeItem(fragmentKey);
  if (fragment) history.replaceState(null, "", fragment);
}

const invitationInAddress = () => new URLSearchParams(location.hash.slice(1)).get("invitation");

/** Takes it out of the address, and so out of the browser's history. */
function takeInvitation(): string | null {
  const code = invitationInAddress();
  if (code) history.replaceState(null, "", location.pathname + location.search);
  return code;
}

export async function loadSession(): Promise<Session> {
  restoreFragment();
  const invitation = takeInvitation();
  const spentInvitation = !!invitation && !(await signIn(invitation).catch(() => undefined));
  const { signedIn, singleSignOn } = await (await send("GET", "session")).json();
  const caller = signedIn ? await lake.identity.getCaller() : undefined;
  // A sign-in that merely expired keeps its tabs, until someone else comes.
  if (caller?.principal) forgetTabs(caller.principal.id);
  announce(caller ? `${caller.principal?.id} ${caller.token?.readOnly}` : "");
  return { caller, singleSignOn, spentInvitation };
}
