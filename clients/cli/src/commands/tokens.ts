import { listAll } from "@lakehouse/client";
import { TokenSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import type { Command } from "commander";
import { durationIn } from "../arguments.ts";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { note, printLines, printMessages } from "../output/print.ts";

export function addTokenCommands(program: Command): void {
  const token = program.command("token").description("Manage API tokens");
  const whose = "a user's email or a service account's name; yours if not given";
  token
    .command("create")
    .description("Make a token and print it alone. It can't be shown again")
    .argument("[principal]", whose)
    .option("--label <text>", "what it is for")
    .option("--lifetime <time>", "how long it lasts, such as 12h; 90d if not given", durationIn("s"))
    .option("--read-only", "it can run reads, and make no change")
    .action(withLake(create));
  token.command("list").description("List tokens, newest first").argument("[principal]", whose).action(withLake(list));
  token
    .command("revoke")
    .description("End a token at once")
    .argument("<id>", "from `token list`")
    .action(withLake(revoke));
}

async function create(
  { lake }: Context,
  principal: string | undefined,
  options: { label?: string; lifetime?: number; readOnly?: boolean },
): Promise<void> {
  // A script's unset variable must not yield the caller's own token.
  if (principal === "") throw new CommandError("The principal's name is empty.");
  const { secret } = await lake.identity.createToken({
    principal,
    label: options.label,
    readOnly: options.readOnly,
    lifetimeSeconds: options.lifetime,
  });
  await printLines([secret]);
}

async function list({ lake, format }: Context, principal: string | undefined): Promise<void> {
  const all = listAll(
    (pageToken) => lake.identity.listTokens({ principal, pageToken }),
    (page) => page.tokens,
  );
  await printMessages(format, TokenSchema, all, [
    "id",
    "principal",
    "kind",
    "label",
    "readOnly",
    "lastUseTime",
    "expireTime",
    "revokeTime",
  ]);
}

async function revoke({ lake }: Context, id: string): Promise<void> {
  await lake.identity.revokeToken({ id });
  note("Revoked the token.");
}
