/** Child processes that don't outlive their parent, even when it is killed. */
import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, statSync } from "node:fs";

export interface TetherOptions {
  /** The file to which the program's output is appended. */
  log: string;
  /** The signal that stops the program, as `kill` spells it. */
  stopSignal: "INT" | "TERM" | "KILL";
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  uid?: number;
  gid?: number;
  /** A folder that the program finds open as descriptor 3. */
  folder?: string;
}

export interface Tethered {
  /** Resolves, with whether it succeeded, when the program has ended for any reason. */
  exited: Promise<boolean>;
  running(): boolean;
  /** What this run has written to the log. */
  output(): string;
  stop(): Promise<void>;
}

/** The shell's standard input is a pipe from us, which the kernel closes however we end. */
const script = `
signal=$1; shift
exec 9<&0
"$@" 9<&- & program=$!
(read -r _ <&9; kill -s "$signal" $program) & watcher=$!
wait $program; status=$?
kill $watcher 2>/dev/null
exit $status`;

/** Runs `command` in a session of its own, so that Ctrl-C reaches only us, and we choose when it stops. */
export function tether(command: string[], { log, stopSignal, folder, ...options }: TetherOptions): Tethered {
  const logFile = openSync(log, "a", 0o600);
  const logStart = statSync(log).size;
  const folders = folder ? [openSync(folder, "r")] : [];
  const shell = spawn("/bin/sh", ["-c", script, "tether", stopSignal, ...command], {
    ...options,
    detached: true,
    stdio: ["pipe", logFile, logFile, ...folders],
  });
  for (const descriptor of [logFile, ...folders]) closeSync(descriptor);

  let running = true;
  const exited = new Promise<boolean>((resolve) => {
    shell.once("exit", (code) => resolve(code === 0)).once("error", () => resolve(false));
  }).finally(() => {
    running = false;
  });
  return {
    exited,
    running: () => running,
    output: () => readFileSync(log).subarray(logStart).toString().trim(),
    async stop() {
      shell.stdin?.destroy();
      await exited;
    },
  };
}
