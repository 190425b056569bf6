import type { Program } from "../command.ts";
import { saveFile, sendFile } from "../local-files.ts";
import { note, printList } from "../output/print.ts";

const areas = "reports/REPORT/YYYY-MM-DD/NAME or sandbox/USER/NAME";

export function addFileCommands(program: Program): void {
  const family = program.subcommand("file", "List, write and read reports and your sandbox");
  family.subcommand("list [prefix]", "List files").withLake(({ lake, project, format }, prefix) => {
    const fields = ["path", "sizeBytes", "modifyTime", "archived"];
    return printList(format, lake.files.listFiles, { project, prefix, pageSize: 1000 }, fields);
  });
  family
    .subcommand("put <file>", "Write a file")
    .argument("<path>", areas)
    .withLake(async ({ lake, project }, file, path) => {
      await sendFile(file, (data, call) => lake.files.putFile({ project, path }, data, call));
      note(`Wrote ${path}.`);
    });
  family
    .subcommand("get", "Read a file")
    .argument("<path>", areas)
    .argument("[file]", "where to save it, if not to standard output")
    .withLake(async ({ lake, project }, path, file) =>
      saveFile((await lake.files.getFile({ project, path })).data, file),
    );
}
