import { listAll } from "@lakehouse/client";
import { StoredFileSchema } from "@lakehouse/proto/lakehouse/v1/files_pb";
import type { Command } from "commander";
import { type Context, withLake } from "../context.ts";
import { saveFile, sendFile } from "../local-files.ts";
import { note, printMessages } from "../output/print.ts";

const areas = "reports/REPORT/YYYY-MM-DD/NAME or sandbox/USER/NAME";

export function addFileCommands(program: Command): void {
  const family = program.command("file").description("List, write and read reports and your sandbox");
  family.command("list").description("List files").argument("[prefix]").action(withLake(list));
  family
    .command("put")
    .description("Write a file")
    .argument("<file>")
    .argument("<path>", areas)
    .action(
      withLake(async ({ lake, project }: Context, file: string, path: string) => {
        await sendFile(file, (data, call) => lake.files.putFile({ project, path }, data, call));
        note(`Wrote ${path}.`);
      }),
    );
  family
    .command("get")
    .description("Read a file")
    .argument("<path>", areas)
    .argument("[file]", "where to save it, if not to standard output")
    .action(
      withLake(async ({ lake, project }: Context, path: string, file: string | undefined) =>
        saveFile((await lake.files.getFile({ project, path })).data, file),
      ),
    );
}

function list({ lake, project, format }: Context, prefix: string | undefined): Promise<void> {
  const all = listAll(
    (pageToken) => lake.files.listFiles({ project, prefix, pageToken, pageSize: 1000 }),
    (page) => page.files,
  );
  return printMessages(format, StoredFileSchema, all, ["path", "sizeBytes", "modifyTime", "archived"]);
}
