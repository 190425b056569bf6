import { type Server, startProgram } from "./programs.ts";

/** A nats-server with JetStream. A test of outages starts one of its own, and again with the same folder and port. */
export async function startNats(dir: string, port: number): Promise<Server> {
  const stop = await startProgram({
    command: ["nats-server", "--jetstream", "--addr", "127.0.0.1", "--port", String(port), "--store_dir", dir],
    dir,
    stopSignal: "TERM",
    ready: async (output) => output.includes("Server is ready"),
  });
  return { url: `nats://127.0.0.1:${port}`, stop };
}
