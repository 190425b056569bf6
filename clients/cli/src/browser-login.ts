/** Signs in through the browser. The code that comes back is worth nothing without a secret that stays in this process. */
import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { createClient } from "@lakehouse/client";
import { CommandError } from "./failure.ts";
import { note } from "./output/print.ts";

const waitMs = 15 * 60_000;

/** Gives the sign-in's token. Without a browser on this machine, the person carries the link and the code by hand. */
export async function loginInBrowser(url: string, hasBrowser: boolean): Promise<string> {
  const verifier = randomBytes(32).toString("base64url");
  const link = `${url}/auth/login?challenge=${createHash("sha256").update(verifier).digest("base64url")}`;
  const redeem = async (code: string): Promise<string> =>
    (await createClient({ url, token: code }).signIns.createSignIn({ verifier })).secret;
  if (hasBrowser) return receiveCode(link, redeem);
  note(`Open this link in a browser, then paste the code that it shows:\n\n  ${link}\n`);
  for await (const line of createInterface({ input: process.stdin }))
    if (line.trim()) return redeem(line.trim()).finally(() => process.stdin.destroy());
  throw new CommandError("No code was given.");
}

async function receiveCode(link: string, redeem: (code: string) => Promise<string>): Promise<string> {
  const { promise: token, resolve, reject } = Promise.withResolvers<string>();
  const server = createServer(async (request, response) => {
    const code = URL.parse(request.url ?? "", "http://127.0.0.1")?.searchParams.get("code");
    response.setHeader("Content-Type", "text/plain; charset=utf-8").setHeader("Connection", "close");
    if (!code) return void response.writeHead(404).end();
    await redeem(code).then(
      (secret) => response.end("You are signed in, and can close this tab.\n", () => resolve(secret)),
      (error) => response.writeHead(401).end(`${error.message}\n`, () => reject(error)),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const timer = setTimeout(() => reject(new CommandError("The browser didn't come back within 15 minutes.")), waitMs);
  const address = `${link}&port=${(server.address() as AddressInfo).port}`;
  note(`Signing in through your browser. If it doesn't open, go to:\n\n  ${address}\n`);
  const opener = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  spawn(opener, [address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
  return token.finally(() => {
    clearTimeout(timer);
    server.close().closeAllConnections();
  });
}
