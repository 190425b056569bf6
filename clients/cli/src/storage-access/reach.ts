/** What each identity of a project's file may do straight on storage. Anything else is denied. Pure. */
import { sandboxOf } from "@lakehouse/storage/keys";
import type { ProjectFile } from "../apply/project-file.ts";
import { CommandError } from "../failure.ts";

export interface Reach {
  name: string;
  /** Within the bucket, each with a final slash, or empty for all of it. Reading includes listing. */
  read: string[];
  write: string[];
}

export const unpolicedWarning =
  "Pipelines and engineers see everything in the bucket, unpoliced: hidden rows, unmasked values and deleted rows. Their reads are not audited.";

export function reachOf({ storageAccess, publications = {} }: ProjectFile): Reach[] {
  if (!storageAccess) throw new CommandError("The file has no storageAccess section.");
  const { prefix = "", pipelines = [], engineers = [], analysts = {}, notebooks = [] } = storageAccess;
  function folderOf(analyst: string, name: string): string {
    if (Object.hasOwn(publications, name) || Object.hasOwn(publications, name.split(".")[0] ?? ""))
      return `${prefix}${name.replace(".", "/")}/`;
    throw new CommandError(`The analyst ${analyst} is given "${name}", which the file's publications don't have.`);
  }
  const all: Reach[] = [
    ...pipelines.map((name) => ({ name, read: [""], write: [""] })),
    ...engineers.map((name) => ({ name, read: [""], write: [] })),
    ...Object.entries(analysts).map(([name, tables]) => ({
      name,
      write: [],
      read: tables.map((table) => folderOf(name, table)),
    })),
    ...notebooks.map((name) => ({ name, read: [prefix + sandboxOf(name)], write: [prefix + sandboxOf(name)] })),
  ];
  return [...Map.groupBy(all, ({ name }) => name)].map(([name, roles]) => ({
    name,
    read: [...new Set(roles.flatMap(({ read }) => read))],
    write: [...new Set(roles.flatMap(({ write }) => write))],
  }));
}
