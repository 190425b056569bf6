import { listAll } from "@lakehouse/client";
import { OwnedObjectSchema, PrincipalKind, PrincipalSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printMessages } from "../output/print.ts";

const columns = ["name", "administrator", "auditor", "disabled", "defaultSchema", "groups"];

interface Options {
  admin?: boolean;
  auditor?: boolean;
  defaultSchema?: string;
  writesInTransactions?: boolean;
}

export function addPrincipalCommands(program: Command): void {
  program.command("whoami").description("Say whose token is in use").action(withLake(whoami));
  addFamily(program.command("user"), PrincipalKind.USER, "user", "<email>");
  addFamily(program.command("service-account"), PrincipalKind.SERVICE_ACCOUNT, "service account", "<name>");
}

function addFamily(family: Command, kind: PrincipalKind, noun: string, argument: string): void {
  family.description(`Manage ${noun}s`);
  const onOne = (verb: string, description: string) => family.command(verb).description(description).argument(argument);
  const withSettings = (command: Command) =>
    command
      .option("--admin", "make it an administrator")
      .option("--auditor", "let it read the audit trail, grants and the history of policies")
      .option("--default-schema <name>", "where its reads look for tables that they name without a schema");

  async function create({ lake }: Context, name: string, { admin, auditor, defaultSchema }: Options) {
    const { principal } = await lake.identity.createPrincipal({
      name,
      kind,
      administrator: admin,
      auditor,
      defaultSchema,
    });
    note(`Created the ${noun} ${principal?.name}.`);
  }

  async function list({ lake, format }: Context) {
    const all = listAll(
      (pageToken) => lake.identity.listPrincipals({ kind, pageToken }),
      (page) => page.principals,
    );
    await printMessages(format, PrincipalSchema, all, columns);
  }

  withSettings(onOne("create", `Create a ${noun}, with no access`)).action(withLake(create));
  family.command("list").description(`List ${noun}s`).action(withLake(list));
  withSettings(onOne("update", `Change a ${noun}`))
    .option("--no-admin", "make it no longer an administrator")
    .option("--no-auditor", "make it no longer an auditor")
    .option("--writes-in-transactions", "on the Postgres wire, let it write after BEGIN; each write commits at once")
    .option("--no-writes-in-transactions", "refuse such writes again")
    .action(withLake(update));
  onOne("disable", "Revoke its tokens and stop its statements").action(withLake(setDisabled(true)));
  onOne("enable", "Let it have tokens again").action(withLake(setDisabled(false)));
  onOne("hand-over", "Give all that it owns to someone else, and list it")
    .requiredOption("--to <who>", "a user's email, a service account's name, or group:NAME")
    .option("--dry-run", "only list it")
    .action(withLake(handOver));
  if (kind !== PrincipalKind.USER) return;
  onOne("unlink", "Let the next person who signs in with this verified email have the account").action(
    withLake(unlink),
  );
}

async function update({ lake }: Context, name: string, options: Options): Promise<void> {
  const { admin: administrator, auditor, defaultSchema, writesInTransactions } = options;
  const changes = { administrator, auditor, defaultSchema, writesInTransactions };
  if (Object.values(changes).every((value) => value === undefined)) throw new CommandError("Give at least one option.");
  await lake.identity.updatePrincipal({ name, ...changes });
  note(`Updated ${name}.`);
}

async function handOver(
  { lake, format }: Context,
  name: string,
  { to, dryRun }: { to: string; dryRun?: boolean },
): Promise<void> {
  const { objects, warnings } = await lake.identity.handOver({ name, to, dryRun });
  await printMessages(format, OwnedObjectSchema, objects, ["project", "kind", "name"]);
  for (const warning of warnings) note(`Warning: ${warning}`);
  note(`${dryRun ? "Would hand" : "Handed"} ${counted(objects.length, "object")} over to ${to}.`);
}

async function unlink({ lake }: Context, name: string): Promise<void> {
  await lake.identity.updatePrincipal({ name, unlink: true });
  note(`Unlinked ${name} from the identity provider.`);
}

function setDisabled(disabled: boolean) {
  return async ({ lake }: Context, name: string) => {
    await lake.identity.updatePrincipal({ name, disabled });
    note(`${disabled ? "Disabled" : "Enabled"} ${name}.`);
  };
}

async function whoami({ lake, format }: Context): Promise<void> {
  const { principal } = await lake.identity.getCaller();
  await printMessages(format, PrincipalSchema, principal ? [principal] : [], [
    "name",
    "kind",
    "administrator",
    "auditor",
    "defaultSchema",
    "groups",
  ]);
}
