import { listItems } from "@lakehouse/client";
import { OwnedObjectSchema, PrincipalKind, PrincipalSchema } from "@lakehouse/proto/v1";
import type { Command } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages } from "../output/print.ts";

const fields = ["name", "administrator", "auditor", "disabled", "defaultSchema", "groups"];
const callerFields = ["name", "kind", "administrator", "auditor", "defaultSchema", "groups"];

interface Options {
  admin?: boolean;
  auditor?: boolean;
  defaultSchema?: string;
  writesInTransactions?: boolean;
}

export function addPrincipalCommands(program: Command): void {
  program.subcommand("whoami", "Say whose token is in use").withLake(async ({ lake, format }) => {
    const { principal } = await lake.identity.getCaller();
    await printMessages(format, PrincipalSchema, principal ? [principal] : [], callerFields);
  });
  addFamily(program, "user", PrincipalKind.USER, "user", "<email>");
  addFamily(program, "service-account", PrincipalKind.SERVICE_ACCOUNT, "service account", "<name>");
}

function addFamily(program: Command, word: string, kind: PrincipalKind, noun: string, argument: string): void {
  const family = program.subcommand(word, `Manage ${noun}s`);
  const withSettings = (command: Command) =>
    command
      .option("--admin", "make it an administrator")
      .option("--auditor", "let it read the audit trail, grants and the history of policies")
      .option("--default-schema <name>", "where its reads look for tables that they name without a schema");

  async function create({ lake }: Context, name: string, { admin: administrator, ...settings }: Options) {
    const { principal } = await lake.identity.createPrincipal({ name, kind, administrator, ...settings });
    note(`Created the ${noun} ${principal?.name}.`);
  }

  withSettings(family.subcommand(`create ${argument}`, `Create a ${noun}, with no access`)).withLake(create);
  family.subcommand("list", `List ${noun}s`).withLake(async ({ lake, format }) => {
    const all = listItems(lake.identity.listPrincipals, { kind });
    await printMessages(format, PrincipalSchema, all, fields);
  });
  withSettings(family.subcommand(`update ${argument}`, `Change a ${noun}`))
    .option("--no-admin", "make it no longer an administrator")
    .option("--no-auditor", "make it no longer an auditor")
    .option("--writes-in-transactions", "on the Postgres wire, let it write after BEGIN; each write commits at once")
    .option("--no-writes-in-transactions", "refuse such writes again")
    .withLake(async ({ lake }, name: string, options: Options) => {
      if (Object.keys(options).length === 0) throw new CommandError("Give at least one option.");
      const { admin: administrator, ...settings } = options;
      await lake.identity.updatePrincipal({ name, administrator, ...settings });
      note(`Updated ${name}.`);
    });
  family.subcommand(`disable ${argument}`, "Revoke its tokens and stop its statements").withLake(setDisabled(true));
  family.subcommand(`enable ${argument}`, "Let it have tokens again").withLake(setDisabled(false));
  family
    .subcommand(`hand-over ${argument}`, "Give all that it owns to someone else, and list it")
    .requiredOption("--to <who>", "a user's email, a service account's name, or group:NAME")
    .option("--dry-run", "only list it")
    .withLake(async ({ lake, format }, name: string, { to, dryRun }: { to: string; dryRun?: boolean }) => {
      const { objects, warnings } = await lake.identity.handOver({ name, to, dryRun });
      await printMessages(format, OwnedObjectSchema, objects, ["project", "kind", "name"]);
      for (const warning of warnings) note(`Warning: ${warning}`);
      note(`${dryRun ? "Would hand" : "Handed"} ${counted(objects.length, "object")} over to ${to}.`);
    });
  if (kind !== PrincipalKind.USER) return;
  family
    .subcommand(`unlink ${argument}`, "Let the next person who signs in with this verified email have the account")
    .withLake(async ({ lake }, name: string) => {
      await lake.identity.updatePrincipal({ name, unlink: true });
      note(`Unlinked ${name} from the identity provider.`);
    });
}

function setDisabled(disabled: boolean) {
  return async ({ lake }: Context, name: string) => {
    await lake.identity.updatePrincipal({ name, disabled });
    note(`${disabled ? "Disabled" : "Enabled"} ${name}.`);
  };
}
