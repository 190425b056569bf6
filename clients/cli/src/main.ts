/** The `lakehouse` command. */
import { enableCompileCache } from "node:module";

// Most of a short command's time goes to compiling, so the cache is on before anything else loads.
enableCompileCache();
const { run } = await import("./program.ts");

// A reader that has seen enough, such as `head`, is no fault worth a message. 141 is the shell's code for it.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(141);
});
process.exitCode = await run(process.argv.slice(2));
