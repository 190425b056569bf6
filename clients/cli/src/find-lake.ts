/** Which lake to talk to, and as whom. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CommandError } from "./failure.ts";

/** The environment comes first. A dev lake's token goes only to that lake, and its files can name only this machine. */
export function findLake(environment: NodeJS.ProcessEnv, folder: string): { url: string; token: string } {
  const read = (name: string) => readIfPresent(join(folder, ".lakehouse", name));
  const devUrl = () => loopbackUrlIn(read("lake.json"));

  const url = environment.LAKEHOUSE_URL || devUrl();
  if (!url) {
    throw new CommandError(
      "There is no lake to talk to.",
      "Run `lakehouse dev` in this folder, or set LAKEHOUSE_URL and LAKEHOUSE_TOKEN.",
    );
  }
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new CommandError("LAKEHOUSE_URL is not an HTTP address.", "It looks like http://127.0.0.1:7300.");
  }
  const isDevLake = () => URL.parse(url)?.href === URL.parse(devUrl() ?? "")?.href;
  const token = (environment.LAKEHOUSE_TOKEN ?? (isDevLake() ? read("admin.token") : undefined))?.trim();
  // An empty token is most often a failed `$(lakehouse token create …)`, and must not act as the administrator.
  if (!token)
    throw new CommandError(
      `There is no token for ${url}.`,
      "Set LAKEHOUSE_TOKEN to one from `lakehouse token create`.",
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

function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
