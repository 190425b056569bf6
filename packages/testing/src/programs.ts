/** Starts the outside programs that tests run against. */
import { mkdir } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type TetherOptions, tether } from "@lakehouse/postgres";

export interface Server {
  url: string;
  stop(): Promise<void>;
}

interface Program {
  command: string[];
  dir: string;
  stopSignal: TetherOptions["stopSignal"];
  env?: NodeJS.ProcessEnv;
  /** Asked until it answers true. A rejection counts as false. */
  ready(output: string): Promise<boolean>;
}

const tools = join(import.meta.dirname, "../../../.tools/bin");

/** Resolves, with the way to stop it, once the program serves. It sees none of our variables. */
export async function startProgram({ command, dir, stopSignal, env, ready }: Program): Promise<Server["stop"]> {
  await mkdir(dir, { recursive: true });
  const program = tether(command, {
    log: join(dir, "output.log"),
    stopSignal,
    cwd: dir,
    env: { PATH: `${tools}${delimiter}${process.env.PATH}`, HOME: dir, ...env },
  });
  const deadline = Date.now() + 100_000;
  while (program.running() && Date.now() < deadline) {
    if (await ready(program.output()).catch(() => false)) return program.stop;
    await sleep(100);
  }
  await program.stop();
  throw new Error(`${command[0]} did not start (npm test installs it):\n${program.output().slice(-4000)}`);
}
