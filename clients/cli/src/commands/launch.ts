/** The launcher pulls in every service, so it loads only when one of these runs. */
import type { Command } from "commander";
import { positiveInteger } from "../arguments.ts";
import { printLines } from "../output/print.ts";

export function addLaunchCommands(program: Command): void {
  program
    .command("dev")
    .description("Run a whole lake in one process, on loopback")
    .option("--dir <dir>", "where it keeps everything", ".lakehouse")
    .option("--port <n>", "the port for HTTP; gRPC takes the next one", positiveInteger, 7300)
    .action(async (options: { dir: string; port: number }) =>
      (await import("@lakehouse/launcher/dev")).runDev(options),
    );
  program
    .command("serve <service>")
    .description("Run one service, set up by LAKEHOUSE_* variables")
    .action(async (service: string) => (await import("@lakehouse/launcher/serve")).runService(service));
  program
    .command("keys")
    .description("Print new keys for a deployment, as each service's variables")
    .option("--secret", "as the Helm chart's Secret, for `kubectl create secret generic --from-env-file`")
    .action(keys);
}

async function keys(this: Command, { secret }: { secret?: boolean }): Promise<void> {
  const { generateKeys, asSecret } = await import("@lakehouse/launcher/keys");
  const generated = generateKeys();
  if (secret) return printLines(Object.entries(asSecret(generated)).map(([key, value]) => `${key}=${value}`));
  if (this.optsWithGlobals().format === "json") return printLines([JSON.stringify(generated, null, 2)]);
  const sections = Object.entries(generated).map(([service, variables]) =>
    [`# ${service}`, ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)].join("\n"),
  );
  await printLines([sections.join("\n\n")]);
}
