import { text } from "node:stream/consumers";
import { listAll } from "@lakehouse/client";
import { SecretSchema } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages } from "../output/print.ts";

export function addSecretCommands(program: Command): void {
  const secret = program.command("secret").description("Manage named credentials for outside systems");
  secret
    .command("set")
    .description(
      'Store a secret. Its values come on standard input, as JSON such as {"token": "…"}, and are never shown again',
    )
    .argument("<name>")
    .action(withLake(set));
  secret.command("list").description("List secrets, without their values").action(withLake(list));
  secret.command("delete").description("Delete a secret").argument("<name>").action(withLake(remove));
  secret
    .command("reencrypt")
    .description("Encrypt all secrets under the first of LAKEHOUSE_SECRET_KEYS")
    .action(withLake(reencrypt));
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

async function set({ lake }: Context, name: string): Promise<void> {
  const { secret } = await lake.secrets.setSecret({ name, values: valuesIn(await text(process.stdin)) });
  note(`Stored the secret ${secret?.name}.`);
}

async function list({ lake, format }: Context): Promise<void> {
  const all = listAll(
    (pageToken) => lake.secrets.listSecrets({ pageToken }),
    (page) => page.secrets,
  );
  await printMessages(format, SecretSchema, all, ["name", "fields", "updateTime"]);
}

async function remove({ lake }: Context, name: string): Promise<void> {
  await lake.secrets.deleteSecret({ name });
  note(`Deleted the secret ${name}.`);
}

async function reencrypt({ lake }: Context): Promise<void> {
  note(`Encrypted ${counted((await lake.secrets.reencryptSecrets()).secretCount, "secret")} again.`);
}
