import { type Server, startProgram } from "./programs.ts";

/** A nats-server with JetStream. Stopping kills it. A test of outages starts one again with the same folder and port. */
export async function startNats(dir: string, port: number, flags: string[] = []): Promise<Server> {
  const stop = await startProgram({
    command: [
      "nats-server",
      "--jetstream",
      "--addr",
      "127.0.0.1",
      "--port",
      String(port),
      "--store_dir",
      dir,
      ...flags,
    ],
    dir,
    stopSignal: "KILL",
    ready: async (output) => output.includes("Server is ready"),
  });
  return { url: `nats://127.0.0.1:${port}`, stop };
}
