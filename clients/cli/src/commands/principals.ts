import { PrincipalKind } from "@lakehouse/proto/v1";
import type { Program } from "../command.ts";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printList, printMessages } from "../output/print.ts";
import { confirm, dependentsOf, yesHelp } from "../safety.ts";

const fields = ["name", "administrator", "auditor", "disabled", "defaultSchema", "groups"];
const callerFields = ["name", "kind", "administrator", "auditor", "defaultSchema", "groups"];

export function addPrincipalCommands(program: Program): void {
  program.subcommand("whoami", "Say whose token is in use").withLake(async ({ lake, format }) => {
    const { principal } = await lake.identity.getCaller();
    await printMessages(format, principal ? [principal] : [], callerFields);
  });
  addFamily(program, "user", PrincipalKind.USER, "user", "<email>");
  addFamily(program, "service-account", PrincipalKind.SERVICE_ACCOUNT, "service account", "<name>");
}

function addFamily(program: Program, word: string, kind: PrincipalKind, noun: string, argument: string): void {
  const family = program.subcommand(word, `Manage ${noun}s`);
  const withSettings = (verb: "create" | "update", description: string) =>
    family
      .subcommand(`${verb} ${argument}`, description)
      .option("--admin", "make it an administrator")
      .option("--auditor", "let it read the audit trail, grants and the history of policies")
      .option("--default-schema <name>", "where its reads look for tables that they name without a schema");

  withSettings("create", `Create a ${noun}, with no access`).withLake(
    async ({ lake }, name, { admin: administrator, ...settings }) => {
      const { principal } = await lake.identity.createPrincipal({ name, kind, administrator, ...settings });
      note(`Created the ${noun} ${principal?.name}.`);
    },
  );
  family.subcommand("list", `List ${noun}s`).withLake(async ({ lake, format }) => {
    await printList(format, lake.identity.listPrincipals, { kind }, fields);
  });
  withSettings("update", `Change a ${noun}`)
    .option("--no-admin", "make it no longer an administrator")
    .option("--no-auditor", "make it no longer an auditor")
    .option("--accepts-narrowed", "let a service account write what policies have filtered or masked for it")
    .option("--no-accepts-narrowed", "have such a write fail again")
    .option("--wire-dialect <dialect>", "what its Postgres connections start in: postgres or duckdb")
    .withLake(async ({ lake }, name, options) => {
      if (Object.keys(options).length === 0) throw new CommandError("Give at least one option.");
      const { admin: administrator, ...settings } = options;
      await lake.identity.updatePrincipal({ name, administrator, ...settings });
      note(`Updated ${name}.`);
    });
  family
    .subcommand(`disable ${argument}`, "Revoke its tokens and stop its statements")
    .option("--heir <who>", "first hand all that it owns to this user, service account or group:NAME")
    .option("--yes", yesHelp)
    .withLake(async (context, name, options) => {
      const { heir: to } = options;
      const dependents = await dependentsOf(context, "principal", name);
      await confirm(to ? [...dependents, `What it owns goes to ${to} first, and keeps working.`] : dependents, options);
      if (to) await handOver(context, name, { to });
      await context.lake.identity.updatePrincipal({ name, disabled: true });
      note(`Disabled ${name}.`);
    });
  family.subcommand(`enable ${argument}`, "Let it have tokens again").withLake(async ({ lake }, name) => {
    await lake.identity.updatePrincipal({ name, disabled: false });
    note(`Enabled ${name}.`);
  });
  family
    .subcommand(`hand-over ${argument}`, "Give all that it owns to someone else, and list it")
    .requiredOption("--to <who>", "a user's email, a service account's name, or group:NAME")
    .option("--dry-run", "only list it")
    .withLake(handOver);
  if (kind !== PrincipalKind.USER) return;
  family
    .subcommand(`unlink ${argument}`, "Let the next person who signs in with this verified email have the account")
    .withLake(async ({ lake }, name) => {
      await lake.identity.updatePrincipal({ name, unlink: true });
      note(`Unlinked ${name} from the identity provider.`);
    });
}

async function handOver({ lake, format }: Context, name: string, { to, dryRun }: { to: string; dryRun?: boolean }) {
  const { objects, warnings } = await lake.identity.handOver({ name, to, dryRun });
  await printMessages(format, objects, ["project", "kind", "name"]);
  for (const warning of warnings) note(`Warning: ${warning}`);
  note(`${dryRun ? "Would hand" : "Handed"} ${counted(objects.length, "object")} over to ${to}.`);
}
