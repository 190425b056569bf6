import { text } from "node:stream/consumers";
import { listItems } from "@lakehouse/client";
import type { Program } from "../command.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printList } from "../output/print.ts";
import { confirm, dependentsOf, findNamed, noteRemoved, versionOf, yesHelp } from "../safety.ts";

export function addSecretCommands(program: Program): void {
  const secret = program.subcommand("secret", "Manage named credentials for outside systems");
  secret
    .command("set <name>")
    .description(
      'Store a secret. Its values come on standard input, as JSON such as {"token": "…"}, and are never shown again',
    )
    .withLake(async ({ lake }, name) => {
      const values = valuesIn(await text(process.stdin));
      const before = await findNamed(listItems(lake.secrets.listSecrets, {}), (each) => each.name, name);
      const { secret } = await lake.secrets.setSecret({ name, values, ifVersion: versionOf(before) });
      noteRemoved(
        before?.fields.map((field) => `the ${field in values ? "earlier value of" : "field"} ${field}`) ?? [],
        [],
      );
      note(`Stored the secret ${secret?.name}.`);
    });
  secret.subcommand("list", "List secrets, without their values").withLake(async ({ lake, format }) => {
    await printList(format, lake.secrets.listSecrets, {}, ["name", "fields", "updateTime"]);
  });
  secret
    .subcommand("delete <name>", "Delete a secret")
    .option("--yes", yesHelp)
    .withLake(async (context, name, options) => {
      await confirm(await dependentsOf(context, "secret", name), options);
      await context.lake.secrets.deleteSecret({ name });
      note(`Deleted the secret ${name}.`);
    });
  secret
    .subcommand("reencrypt", "Encrypt all secrets under the first of LAKEHOUSE_SECRET_KEYS")
    .withLake(async ({ lake }) => {
      note(`Encrypted ${counted((await lake.secrets.reencryptSecrets()).secretCount, "secret")} again.`);
    });
}

/** Not from arguments, which other users and the shell's history can see. A parser's message would quote the input. */
function valuesIn(input: string): Record<string, string> {
  try {
    const values = JSON.parse(input.replace(/^\ufeff/, ""));
    if (values.constructor === Object && Object.values(values).every((value) => typeof value === "string"))
      return values;
  } catch {
    // Reported below.
  }
  throw new CommandError("Standard input must be a JSON object whose values are strings.");
}
