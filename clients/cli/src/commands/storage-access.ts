import { Option } from "@commander-js/extra-typings";
import type { Program } from "../command.ts";
import { note, printJson } from "../output/print.ts";

export function addStorageAccessCommand(program: Program): void {
  program
    .command("storage-access <file>")
    .description("Print the identities or policies that give people a project file's direct access to storage")
    .addOption(new Option("--for <storage>", "whose format").choices(["seaweedfs", "aws"]).makeOptionMandatory())
    .action(async (path, options) => {
      const { readProjectFile } = await import("../apply/project-file.ts");
      const { reachOf, unpolicedWarning } = await import("../storage-access/reach.ts");
      const { documents } = await import("../storage-access/documents.ts");
      const file = await readProjectFile(path);
      const document = documents[options.for](file.storageAccess?.bucket ?? "lake", reachOf(file));
      await printJson(document);
      note(unpolicedWarning);
    });
}
