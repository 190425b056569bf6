/** Which lake to talk to, and as whom. */
import { join } from "node:path";
import { CommandError } from "./failure.ts";
import { namedProfile, type Profile, readIfPresent, readProfiles } from "./profiles.ts";

/**
 * A named profile comes first, then the environment, a dev lake, and the last login. A stored token goes only to the
 * lake that it is from, and a dev lake's files can name only this machine.
 */
export function findLake(environment: NodeJS.ProcessEnv, folder: string, profileName?: string): Profile {
  if (profileName) return namedProfile(readProfiles(environment), profileName);
  const lastLogin = () => {
    const { current = "", profiles } = readProfiles(environment);
    return profiles.get(current);
  };
  const read = (name: string) => readIfPresent(join(folder, ".lakehouse", name));
  const devUrl = () => loopbackUrlIn(read("lake.json"));

  const url = environment.LAKEHOUSE_URL || devUrl() || lastLogin()?.url;
  if (!url) {
    throw new CommandError(
      "There is no lake to talk to.",
      "Run `lakehouse login URL`, run `lakehouse dev` in this folder, or set LAKEHOUSE_URL and LAKEHOUSE_TOKEN.",
    );
  }
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new CommandError("LAKEHOUSE_URL is not an HTTP address.", "It looks like http://127.0.0.1:7300.");
  }
  const isAt = (other: string | undefined) => URL.parse(url)?.href === URL.parse(other ?? "")?.href;
  const stored = () => (isAt(lastLogin()?.url) ? lastLogin()?.token : isAt(devUrl()) ? read("admin.token") : undefined);
  const token = (environment.LAKEHOUSE_TOKEN ?? stored())?.trim();
  // An empty token is most often a failed `$(lakehouse token create …)`, and must not act as the administrator.
  if (!token)
    throw new CommandError(
      `There is no token for ${url}.`,
      "Run `lakehouse login`, or set LAKEHOUSE_TOKEN to one from `lakehouse token create`.",
    );
  if (!/^[!-~]+$/.test(token)) throw new CommandError("The token holds characters that no token has.");
  return { url, token };
}

function loopbackUrlIn(text: string | undefined): string | undefined {
  try {
    const { url } = JSON.parse(text ?? "");
    return ["127.0.0.1", "localhost", "[::1]"].includes(new URL(url).hostname) ? url : undefined;
  } catch {
    return undefined;
  }
}
