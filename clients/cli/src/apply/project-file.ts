/** The YAML file that `lakehouse apply` reads. Strict: a key that it doesn't know is a mistake. */

import { readFile } from "node:fs/promises";
import { CopyChoice, Privilege, WriteMode } from "@lakehouse/proto/v1";
import { bucketName } from "@lakehouse/storage/keys";
import { parse } from "yaml";
import { z } from "zod";
import { durationIn, schemaOrTable, wordsOf } from "../arguments.ts";
import { CommandError } from "../failure.ts";
import { mask } from "../masks.ts";

/** An argument's parser, as a field's. */
const parsedBy = <T>(parser: (text: string) => T) =>
  z.string().transform((text, context) => {
    try {
      return parser(text);
    } catch (error) {
      context.addIssue((error as Error).message);
      return z.NEVER;
    }
  });

const oneOf = <Value>(words: Map<string, Value>) =>
  z.enum([...words.keys()]).transform((word) => words.get(word) as Value);

// Every scalar is read as text, so that `00501` and `NO` stay what they are.
const text = z.string();
const name = text.toLowerCase();
const flag = z.stringbool({ truthy: ["true"], falsy: ["false"] });
const count = text.regex(/^\d{1,9}$/, "expected a whole number").transform(Number);
const tableName = name.regex(/^[^.]+\.[^.]+$/, "expected SCHEMA.TABLE");
const schemaOrTableName = name.regex(/^[a-z]\w*(\.[a-z]\w*)?$/, "expected SCHEMA or SCHEMA.TABLE");
/** It may become part of a pattern, in which other signs have a meaning. */
const identity = name.regex(/^[a-z0-9][\w.+@'-]*$/, "expected a name or an email address");
const texts = z.array(text);
const options = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial();
/** A key with nothing after it. */
const orEmpty = <Schema extends z.ZodType>(schema: Schema) => z.preprocess((value) => value || {}, schema);

const check = options({
  columns: texts,
  values: texts,
  min: text,
  max: text,
  predicate: text.trim(),
  warn: flag,
}).extend({
  kind: text,
});

const source = options({
  patterns: texts,
  mode: oneOf(wordsOf(WriteMode)),
  keys: texts,
  read: options({
    format: text,
    delimiter: text,
    quoting: text,
    encoding: text,
    header: flag,
    skipRows: count,
    skipFooter: count,
    padRows: flag,
    sheet: text,
    records: text,
    dateFormat: text,
    decimalSeparator: text,
    nullMarkers: texts,
    trim: flag,
    skipAfterHeader: count,
  }),
  columns: z.record(text, text),
  schemaChange: z.enum(["evolve", "refuse"]),
  checks: z.array(check),
  expectEvery: parsedBy(durationIn("s")),
  principal: name,
}).extend({ table: tableName });

const projectFile = options({
  layout: options({
    preset: text,
    environment: text,
    uniqueNames: flag,
    layers: z.array(options({ raw: flag, pattern: text, renamedFrom: name }).extend({ name })),
  }),
  schemas: z.record(name, orEmpty(options({ owner: name }))),
  grants: z.array(
    z.strictObject({
      privilege: oneOf(wordsOf(Privilege)),
      on: name.pipe(parsedBy(schemaOrTable)).optional(),
      to: name,
    }),
  ),
  sources: z.record(name, source),
  checks: z.record(tableName, z.array(check)),
  policies: z.record(
    tableName,
    options({ filter: text, masks: z.record(name, parsedBy(mask)), exemptGroups: z.array(name) }),
  ),
  publications: z.record(schemaOrTableName, orEmpty(options({ copy: oneOf(wordsOf(CopyChoice)) }))),
  storageAccess: options({
    bucket: text.regex(bucketName, "expected a bucket's name"),
    prefix: text.regex(/^(\w+\/)+$/, "expected a folder, such as _projects/sales/"),
    pipelines: z.array(identity),
    engineers: z.array(identity),
    analysts: z.record(identity, z.array(schemaOrTableName).min(1)),
    notebooks: z.array(identity),
  }),
});

export type ProjectFile = z.output<typeof projectFile>;

export async function readProjectFile(path: string): Promise<ProjectFile> {
  const yaml = await readFile(path, "utf8").catch(({ code }) => {
    throw new CommandError(`Can't read ${path} (${code}).`);
  });
  let document: unknown;
  try {
    document = parse(yaml, { schema: "failsafe" });
  } catch (error) {
    throw new CommandError(`${path} is not valid YAML: ${(error as Error).message}`);
  }
  const result = projectFile.safeParse(document || {});
  if (result.success) return result.data;
  const mistakes = result.error.issues.map((issue) => `  ${issue.path.join(".") || "the file"}: ${issue.message}`);
  throw new CommandError(`${path} has mistakes:\n${mistakes.join("\n")}`);
}
