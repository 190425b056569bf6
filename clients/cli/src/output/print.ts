/** Data goes to standard output, and all else to standard error. */
import { once } from "node:events";
import { createRegistry, type DescMessage, type JsonObject, type JsonValue, type Message } from "@bufbuild/protobuf";
import { type ListPage, listItems, type UnaryMethod } from "@lakehouse/client";
import * as v1 from "@lakehouse/proto/v1";
import { toRestJson } from "@lakehouse/rest";
import { type Format, renderers } from "./formats.ts";
import { escapeHidden } from "./terminal-text.ts";

export function note(text: string): void {
  process.stderr.write(`${text.split("\n").map(escapeHidden).join("\n")}\n`);
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) note(`warning: ${warning}`);
}

export function counted(count: number | bigint, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

export async function printLines(lines: Iterable<string>): Promise<void> {
  let batch = "";
  for (const line of lines) {
    batch += `${line}\n`;
    if (batch.length < 65_536) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, "drain");
    batch = "";
  }
  process.stdout.write(batch);
}

export const printJson = (value: unknown): Promise<void> => printLines([JSON.stringify(value, null, 2)]);

export function printRows(format: Format, names: string[], rows: JsonValue[][]): Promise<void> {
  return printLines(renderers[format]({ columns: names.map((name) => ({ name })), rows }));
}

const registry = createRegistry(...Object.values(v1).filter((each) => "kind" in each));
const schemaOf = ({ $typeName }: Message) => registry.getMessage($typeName) as DescMessage;

/** An API message as REST gives it. */
export const jsonOf = (message: Message): JsonObject => toRestJson(schemaOf(message), message);

/**
 * Prints API messages. JSON has them whole, as REST does. A table or CSV has the fields at `paths`, such as `name` or
 * `statement.sql`, and a table shortens SQL to a line.
 */
export async function printMessages(
  format: Format,
  messages: Iterable<Message> | AsyncIterable<Message>,
  paths: string[],
): Promise<void> {
  const all = await Array.fromAsync(messages);
  if (format === "json") return printJson(all.map(jsonOf));
  const names = paths.map((path) => path.split(".").at(-1) ?? path);
  const rows = all.map((message) => {
    const object = jsonOf(message);
    return paths.map((path) => cellAt(schemaOf(message), object, path.split("."), format));
  });
  return printRows(format, names, rows);
}

/** The same for all pages of a list method. */
export function printList<Request, Page extends ListPage>(
  format: Format,
  list: UnaryMethod<Request, Page>,
  request: NoInfer<Request>,
  paths: string[],
): Promise<void> {
  return printMessages(format, listItems(list, request) as AsyncIterable<Message>, paths);
}

function cellAt(schema: DescMessage, object: JsonObject, [name = "", ...rest]: string[], format: Format): JsonValue {
  const field = schema.field[name];
  const value = object[name];
  if (!field || value === undefined || value === "") return format === "csv" ? null : "";
  if (field.message && rest.length > 0) return cellAt(field.message, value as JsonObject, rest, format);
  if (field.enum) return String(value).slice(field.enum.sharedPrefix?.length).toLowerCase().replaceAll("_", "-");
  if (format !== "table") return value;
  if (Array.isArray(value)) return value.join(", ");
  if (name !== "sql") return value;
  const line = String(value).trim().replace(/\s+/g, " ");
  return line.length > 70 ? `${line.slice(0, 69).toWellFormed()}…` : line;
}
