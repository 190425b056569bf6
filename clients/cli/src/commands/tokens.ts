import { durationIn } from "../arguments.ts";
import type { Program } from "../command.ts";
import { CommandError } from "../failure.ts";
import { note, printLines, printList } from "../output/print.ts";

const fields = ["id", "principal", "kind", "label", "readOnly", "lastUseTime", "expireTime", "revokeTime"];

export function addTokenCommands(program: Program): void {
  const token = program.subcommand("token", "Manage API tokens");
  const whose = "a user's email or a service account's name; yours if not given";
  token
    .subcommand("create", "Make a token and print it alone. It can't be shown again")
    .argument("[principal]", whose)
    .option("--label <text>", "what it is for")
    .option("--lifetime <time>", "how long it lasts, such as 12h; 90d if not given", durationIn("s"))
    .option("--read-only", "it can run reads, and make no change")
    .withLake(async ({ lake }, principal, { label, lifetime, readOnly }) => {
      // A script's unset variable must not yield the caller's own token.
      if (principal === "") throw new CommandError("The principal's name is empty.");
      const { secret } = await lake.identity.createToken({ principal, label, readOnly, lifetimeSeconds: lifetime });
      await printLines([secret]);
    });
  token
    .subcommand("list", "List tokens, newest first")
    .argument("[principal]", whose)
    .withLake(async ({ lake, format }, principal) => {
      await printList(format, lake.identity.listTokens, { principal }, fields);
    });
  token
    .subcommand("revoke", "End a token at once")
    .argument("<id>", "from `token list`")
    .withLake(async ({ lake }, id) => {
      await lake.identity.revokeToken({ id });
      note("Revoked the token.");
    });
}
