/** The rules for new names. Schema and table names become folders, and must work unquoted in other tools. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { foldName } from "@lakehouse/sql";
import type { ProjectRules, SchemaRules } from "./state.ts";

const engineNames = ["information_schema", "pg_catalog"];
const storageAreas = ["landing", "reports", "sandbox", "archive"];

const rules = {
  project: { length: 32, reserved: [...engineNames, "main", "memory", "system", "temp"] },
  schema: { length: 64, reserved: [...engineNames, "pg_temp", ...storageAreas] },
  // A folder of this name would make its schema's published folder look like a Delta table.
  table: { length: 64, reserved: ["_delta_log"] },
  macro: { length: 64, reserved: [] as string[] },
  source: { length: 64, reserved: [] as string[] },
};

/** The name in lower case, if it is a valid one. */
export function validName(kind: keyof typeof rules, given: string): string {
  const { length, reserved } = rules[kind];
  const name = foldName(given);
  if (reserved.includes(name) || name.startsWith("__lakehouse"))
    throw new LakehouseError("INVALID_NAME", `The name "${name}" is reserved, so no ${kind} can have it.`);
  // Tools name their own tables with an underscore first. Among the schemas, such folders are Lakehouse's.
  const [pattern, first] =
    kind === "table" || kind === "macro" ? [/^[a-z_]\w*$/, "no digit"] : [/^[a-z]\w*$/, "a letter"];
  if (pattern.test(name) && name.length <= length) return name;
  const unaccented = given.normalize("NFKD").replace(/\p{Mark}/gu, "");
  const nearest = foldName(unaccented.replace(/([a-z])([A-Z])/g, "$1_$2"))
    .replace(/[^a-z0-9_]+/g, "_")
    .replace(/^_+|_+$/g, "")
    .replace(/^(?![a-z])/, `${kind[0]}_`)
    .slice(0, length);
  throw new LakehouseError(
    "INVALID_NAME",
    `"${given.slice(0, 100)}" can't name a ${kind}: use up to ${length} letters, digits and underscores, ${first} first.`,
    { hint: `Try "${nearest}".` },
  );
}

const labels = {
  user: [/^[^\s@\p{C},;:<>()[\]"\\]+@[\p{L}\p{M}\p{N}_-]+(\.[\p{L}\p{M}\p{N}_-]+)*$/u, "an email address"],
  "service account": [/^[a-z][a-z0-9._-]*$/, "letters, digits, dots, dashes and underscores, a letter first"],
  group: [/^[^\s\p{C}](?:[^\p{C}]*[^\s\p{C}])?$/u, "printable characters"],
  hold: [/^[a-z0-9][a-z0-9._-]*$/, "letters, digits, dots, dashes and underscores, a letter or a digit first"],
  remote: [/^[a-z][a-z0-9._-]*$/, "letters, digits, dots, dashes and underscores, a letter first"],
  secret: [/^[a-z][a-z0-9._-]*$/, "letters, digits, dots, dashes and underscores, a letter first"],
  share: [/^[a-z][a-z0-9_-]*$/, "letters, digits, dashes and underscores, a letter first"],
  recipient: [/^[\p{L}\p{N}](?:[^\p{C}]*[^\s\p{C}])?$/u, "printable characters, a letter or a digit first"],
  tag: [/^[a-z][a-z0-9._:-]*$/, "letters, digits, dots, colons, dashes and underscores, a letter first"],
} as const;

export function isValidLabel(kind: keyof typeof labels, given: string): boolean {
  const name = given.toLowerCase();
  return name.length <= 254 && labels[kind][0].test(name) && !/^(group|recipient):/.test(name);
}

/** As `validName`, for names that SQL never uses. */
export function validLabel(kind: keyof typeof labels, given: string): string {
  if (isValidLabel(kind, given)) return given.toLowerCase();
  const [, wanted] = labels[kind];
  throw new LakehouseError(
    "INVALID_NAME",
    `"${given.slice(0, 100)}" can't name a ${kind}: use ${wanted}, up to 254 long.`,
  );
}

export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

/** How other services' records name a table: by its schema's id, which a rename keeps and a new schema doesn't inherit. */
export function targetKey(schema: { id: number }, table: string): string {
  return `${schema.id}.${table}`;
}

/** What a `targetKey` stands for. Undefined if its schema was dropped and left no rules. */
export function placeOfKey(project: ProjectRules, key: string): { schema: SchemaRules; table: string } | undefined {
  const dot = key.indexOf(".");
  const schema = project.schemasById.get(Number(key.slice(0, dot)));
  return schema && { schema, table: key.slice(dot + 1) };
}

/** `schema.table` in lower case, or the schema alone if there is no table. */
export function dottedName(schema = "", table = ""): string {
  return foldName([schema, table].filter(Boolean).join("."));
}

export function validDialect(given: string): string {
  if (given === "duckdb" || given === "postgres") return given;
  throw new LakehouseError("INVALID_REQUEST", 'The dialect must be "duckdb" or "postgres".');
}
