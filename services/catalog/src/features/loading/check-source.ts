/** Refuses a source whose every load would be refused, when it is set and not when its first file arrives. */

import { parseReadOptions } from "@lakehouse/inference";
import { type Source, WriteMode } from "@lakehouse/proto/v1";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { declaredType } from "@lakehouse/sql";
import iconv from "iconv-lite";
import { isRaw } from "../../core/governance/layout.ts";
import type { ProjectContext } from "../../core/guard/context.ts";
import { isRefusal } from "../../core/guard/view.ts";

const invalid = (message: string) => new LakehouseError("INVALID_REQUEST", message);

export async function checkSource({ project, parser }: ProjectContext, source: Source): Promise<void> {
  checkDefinition(source, isRaw(project, source.schema));
  const declared = source.columns.map(({ name, type }) => `${name}=${type}`);
  const { encoding, columnTypes = [] } = parseReadOptions({ ...source.read, columnTypes: declared });
  if (encoding && !iconv.encodingExists(encoding))
    throw invalid(`There is no encoding ${JSON.stringify(source.read?.encoding)}.`);
  for (const { name, type } of columnTypes) {
    const [described] = await parser.describe(`SELECT CAST(NULL AS ${type})`).catch((error) => {
      throw isRefusal(error) ? invalid(`There is no type ${JSON.stringify(type)}.`) : error;
    });
    declaredType(name, described?.type ?? "");
  }
}

function checkDefinition(source: Source, raw: boolean): void {
  const { mode, keys, patterns, schemaChange, expectEverySeconds } = source;
  if (!Object.values<number>(WriteMode).includes(mode)) throw invalid("There is no such mode.");
  if ((mode === WriteMode.MERGE || mode === WriteMode.REPLACE_PARTITION) !== keys.length > 0)
    throw invalid("The modes merge and replace-partition need keys, and only they take them.");
  if (raw && mode !== WriteMode.APPEND) throw invalid("The raw layer is append-only, so the mode must be append.");
  if (!["evolve", "refuse"].includes(schemaChange)) throw invalid("schemaChange is evolve or refuse.");
  if (expectEverySeconds < 0) throw invalid("expectEverySeconds can't be negative.");
  if (patterns.some((pattern) => !/^[^/{}()]{1,200}$/.test(pattern) || pattern.split("*").length > 5))
    throw invalid("A pattern is for a file's name, without folders: text with ?, [a-z] and up to four *.");
}
