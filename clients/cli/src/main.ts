/** The `lakehouse` command. */
import { enableCompileCache } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Most of a short command's time goes to compiling, so the cache is on before anything else loads.
// A thread, such as the one that splits a file into cells, finds it only by this variable.
process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), "node-compile-cache");
enableCompileCache();
const { run } = await import("./program.ts");

// A reader that has seen enough, such as `head`, is no fault worth a message. 141 is the shell's code for it.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(141);
});
process.exitCode = await run(process.argv.slice(2));
