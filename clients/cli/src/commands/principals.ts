import { listAll } from "@lakehouse/client";
import { PrincipalKind, PrincipalSchema } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { CommandError } from "../failure.ts";
import { note, printMessages } from "../output/print.ts";

const columns = ["name", "administrator", "disabled", "defaultSchema", "groups"];

interface Options {
  admin?: boolean;
  defaultSchema?: string;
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
      .option("--default-schema <name>", "where its reads look for tables that they name without a schema");

  async function create({ lake }: Context, name: string, { admin, defaultSchema }: Options) {
    const { principal } = await lake.identity.createPrincipal({ name, kind, administrator: admin, defaultSchema });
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
    .action(withLake(update));
  onOne("disable", "Revoke its tokens and stop its statements").action(withLake(setDisabled(true)));
  onOne("enable", "Let it have tokens again").action(withLake(setDisabled(false)));
}

async function update({ lake }: Context, name: string, { admin, defaultSchema }: Options): Promise<void> {
  if ((admin ?? defaultSchema) === undefined) throw new CommandError("Give --admin, --no-admin or --default-schema.");
  await lake.identity.updatePrincipal({ name, administrator: admin, defaultSchema });
  note(`Updated ${name}.`);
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
    "defaultSchema",
    "groups",
  ]);
}
