import { text } from "node:stream/consumers";
import { createClient, LakehouseClientError } from "@lakehouse/client";
import { TokenKind } from "@lakehouse/proto/v1";
import type { Program } from "../command.ts";
import type { Invocation } from "../context.ts";
import { CommandError } from "../failure.ts";
import { note, printRows } from "../output/print.ts";
import { namedProfile, readProfiles, writeProfiles } from "../profiles.ts";

export function addLoginCommands(program: Program): void {
  program
    .command("login")
    .summary("Sign in to a lake")
    .description("Sign in to a lake, keep the sign-in under --profile or the lake's host name, and make it current")
    .argument("[url]", "the lake; the profile's own if not given")
    .option("--no-browser", "print a link and ask for a code, as on a remote machine")
    .option("--with-token", "keep an API token from standard input instead")
    .action(async function (given, options) {
      const { profile: named } = this.optsWithGlobals();
      const known = readProfiles(process.env);
      const wanted = given ?? known.profiles.get(named ?? known.current ?? "")?.url ?? process.env.LAKEHOUSE_URL ?? "";
      const address = URL.parse(wanted);
      if (!address || !/^https?:$/.test(address.protocol))
        throw new CommandError("Give the lake's address, such as https://lake.example.com.");
      const url = address.href.replace(/\/+$/, "");
      const token = options.withToken
        ? (await text(process.stdin)).trim()
        : await (await import("../browser-login.ts")).loginInBrowser(url, options.browser);
      if (!/^[!-~]+$/.test(token)) throw new CommandError("Standard input holds no token.");
      const { principal } = await createClient({ url, token }).identity.getCaller();

      const current = named ?? (given ? undefined : known.current) ?? address.host;
      const profiles = readProfiles(process.env).profiles.set(current, { url, token });
      writeProfiles(process.env, { current, profiles });
      note(`Signed in to ${url} as ${principal?.name}, under the profile "${current}".`);
    });
  program.subcommand("logout", "End the profile's sign-in, and forget the profile").action(logout);
  const profile = program.subcommand("profile", "Manage the lakes that you have logged in to");
  profile.subcommand("list", "List them").action(list);
  profile.subcommand("use <name>", "Make one current").action(use);
}

async function logout(this: Invocation): Promise<void> {
  const known = readProfiles(process.env);
  const name = this.optsWithGlobals().profile ?? known.current;
  if (!name) throw new CommandError("You are not logged in.");
  const { identity } = createClient(namedProfile(known, name));
  try {
    // An API token may be in use elsewhere.
    const { token } = await identity.getCaller();
    if (token?.kind === TokenKind.SIGN_IN) await identity.revokeToken({ id: token.id });
  } catch (error) {
    if (!(error instanceof LakehouseClientError)) throw error;
    if (error.reason !== "UNAUTHENTICATED")
      note(`Warning: the sign-in could not be revoked, and lasts until it expires. ${error.message}`);
  }
  known.profiles.delete(name);
  writeProfiles(process.env, { ...known, current: known.current === name ? undefined : known.current });
  note(`Logged out of "${name}".`);
}

function list(this: Invocation): Promise<void> {
  const { current, profiles } = readProfiles(process.env);
  const rows = [...profiles].map(([name, { url }]) => [name, url, name === current]);
  return printRows(this.optsWithGlobals().format, ["name", "url", "current"], rows);
}

function use(name: string): void {
  const known = readProfiles(process.env);
  const { url } = namedProfile(known, name);
  writeProfiles(process.env, { ...known, current: name });
  note(`Now using "${name}", at ${url}.`);
}
