/** The launcher pulls in every service, so it loads only when one of these runs. */

import { positiveInteger } from "../arguments.ts";
import type { Program } from "../command.ts";
import type { Invocation } from "../context.ts";
import { fillDemo } from "../demo/fill.ts";
import { CommandError } from "../failure.ts";
import { counted, note, printJson, printLines, printRows } from "../output/print.ts";
import { escapeHidden } from "../output/terminal-text.ts";

export function addLaunchCommands(program: Program): void {
  program
    .subcommand("dev", "Run a whole lake in one process, on loopback")
    .option("--dir <dir>", "where it keeps everything", ".lakehouse")
    .option("--port <n>", "the port for HTTP; gRPC takes the next one", positiveInteger, 7300)
    .option("--demo", "fill it with sample data, a few users and policies, unless that was done before")
    .action(async ({ demo, ...options }) =>
      (await import("@lakehouse/launcher/dev")).runDev({ ...options, fill: demo ? fillDemo : undefined }),
    );
  program
    .subcommand("serve <service>", "Run one service, set up by LAKEHOUSE_* variables")
    .action(async (service) => (await import("@lakehouse/launcher/serve")).runService(service));
  program
    .command("doctor [service]")
    .description("Test the settings and the parts that LAKEHOUSE_* variables name, and say how to mend each fault")
    .option(
      "--replicas <count>",
      "how many replicas of each service must fit in Postgres's connections",
      positiveInteger,
      1,
    )
    .action(doctor);
  program
    .command("admin-token [email]")
    .summary("Make an administrator's token, to get back into a lake")
    .description(
      "Make a token for this user, or the first administrator, who becomes an enabled administrator. Run it beside a running dev lake, or where catalog runs",
    )
    .option("--dir <dir>", "the dev lake's folder, if not .lakehouse")
    .action(async (email, { dir }) => {
      const { name, secret } = await (await import("@lakehouse/launcher/admin-token")).recoverAdmin(
        process.env,
        email,
        dir,
      );
      note(`Made a token for the administrator ${name}. The audit trail records it.`);
      await printLines([secret]);
    });
  program
    .subcommand("keys", "Print new keys for a deployment, as each service's variables")
    .option("--secret", "as the Helm chart's Secret, for `kubectl create secret generic --from-env-file`")
    .action(keys);
}

async function doctor(
  this: Invocation,
  service: string | undefined,
  { replicas }: { replicas: number },
): Promise<void> {
  const findings = await (await import("@lakehouse/launcher/doctor/doctor")).diagnose(process.env, service, replicas);
  const { format } = this.optsWithGlobals();
  const columns = ["check", "status", "detail", "remedy"];
  const rows = findings.map(({ check, status, detail, remedy = "" }) => [check, status, detail, remedy]);
  const lines = findings.flatMap(({ check, status, detail, remedy }) => [
    `${(status === "fault" ? "FAULT" : status).padEnd(9)}${check.padEnd(21)}${detail}`,
    ...(remedy ? [`${"".padEnd(30)}→ ${remedy}`] : []),
  ]);
  await (format === "table" ? printLines(lines.map(escapeHidden)) : printRows(format, columns, rows));
  const faults = findings.filter(({ status }) => status === "fault").length;
  if (faults > 0) throw new CommandError(`Found ${counted(faults, "fault")}.`);
}

async function keys(this: Invocation, { secret }: { secret?: boolean }): Promise<void> {
  const { generateKeys, asSecret } = await import("@lakehouse/launcher/keys");
  const generated = generateKeys();
  if (secret) return printLines(Object.entries(asSecret(generated)).map(([key, value]) => `${key}=${value}`));
  if (this.optsWithGlobals().format === "json") return printJson(generated);
  const sections = Object.entries(generated).map(([service, variables]) =>
    [`# ${service}`, ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)].join("\n"),
  );
  await printLines([sections.join("\n\n")]);
}
