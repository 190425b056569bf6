/** What programs and stored lakes depend on, a fact to a line. A release's lines must all stay true. */
import { hash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createProgram } from "@lakehouse/cli/program";
import { createClient } from "@lakehouse/client";
import { serviceNames } from "@lakehouse/launcher/services";
import { shapeOf } from "@lakehouse/launcher/settings";
import { codes, reasons } from "@lakehouse/runtime/errors";
import type { z } from "zod";
import { repository } from "../e2e/harness/programs.ts";

const read = (path: string) => readFileSync(join(repository, path), "utf8");
const found = (path: string, pattern: RegExp) => [...read(path).matchAll(pattern)].map(([, text = ""]) => text);

/** `buf breaking` covers the messages and methods, but not their paths. */
function routes(): string[] {
  const { paths } = JSON.parse(read("services/gateway/openapi.json"));
  return Object.entries<Record<string, { operationId: string }>>(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([verb, { operationId }]) => `route ${verb.toUpperCase()} ${path} ${operationId}`),
  );
}

function commands(command = createProgram(), parents = "command"): string[] {
  const name = `${parents} ${command.name()}`;
  const required = command.registeredArguments.filter((argument) => argument.required);
  const mandatory = command.options.filter((option) => option.mandatory).map((option) => option.long);
  return [
    [name, ...required.map((argument) => `<${argument.name()}>`), ...mandatory].join(" "),
    ...command.registeredArguments.slice(required.length).map((argument) => `${name} [${argument.name()}]`),
    ...command.options.flatMap(({ flags, long, argChoices = [] }) => [
      `${name} [${flags}]`,
      ...argChoices.map((choice) => `${name} [${long} ${choice}]`),
    ]),
    ...command.commands.flatMap((each) => commands(each, name)),
  ];
}

async function settings(service: (typeof serviceNames)[number]): Promise<string[]> {
  const shape = (await shapeOf(service)) as Record<string, z.ZodType>;
  const names = Object.keys(shape).sort();
  const required = names.filter((name) => !shape[name]?.safeParse(undefined).success);
  return [
    `setting ${service} requires only ${required.join(" ")}`,
    ...names.map((name) => `setting ${service} ${name}`),
  ];
}

const errors = () =>
  Object.entries(reasons).map(
    ([reason, { code, http = codes[code].http, sqlState }]) => `error ${reason} ${code} ${http} ${sqlState}`,
  );

/** From the manual's table, whose rows read like "`table.created`, `.altered`". */
const events = () =>
  found("docs/events.md", /^\| (`[a-z_]+\.[^|]+) \| `[A-Z]/gm).flatMap((cell) => {
    const [subject, ...verbs] = cell.match(/\w+/g) ?? [];
    return verbs.map((verb) => `event lakehouse.${subject}.${verb}`);
  });

interface ValueSchema {
  $ref?: string;
  properties?: Record<string, ValueSchema>;
}

function chartValues(): string[] {
  const root = JSON.parse(read("deploy/helm/lakehouse/values.schema.json"));
  const under = ({ $ref, properties = {} }: ValueSchema, prefix: string): string[] => [
    ...($ref ? under(root.definitions[String($ref.split("/").at(-1))], prefix) : []),
    ...Object.entries(properties).flatMap(([name, value]) => [prefix + name, ...under(value, `${prefix}${name}.`)]),
  ];
  return under(root, "chart ");
}

const pythonMethods = (...modules: string[]) =>
  modules.flatMap((name) => found(`clients/python/src/lakehouse/${name}.py`, /^ {4}def ([a-z]\w*)/gm));

const clients = () => [
  ...Object.keys(createClient({ url: "http://127.0.0.1", token: "" })).map((name) => `typescript client.${name}`),
  ...found("clients/python/src/lakehouse/__init__.py", /^ {4}"(\w+)",$/gm).map((name) => `python lakehouse.${name}`),
  ...pythonMethods("statements", "client").map((name) => `python Client.${name}`),
  ...pythonMethods("statements", "session").map((name) => `python Session.${name}`),
  ...found("services/gateway/src/mcp/tools.ts", /registerTool\(\s*"(\w+)"/g).map((name) => `mcp ${name}`),
];

/** A lake never runs a migration twice, so a change to one would not reach it. */
const migrations = () =>
  globSync("{packages,services}/*/migrations/*.sql", { cwd: repository }).map(
    (path) => `migration ${path} ${hash("sha256", read(path)).slice(0, 16)}`,
  );

export async function surface(): Promise<string[]> {
  const ofServices = await Promise.all(serviceNames.map(settings));
  const lines = [routes(), commands(), ...ofServices, errors(), events(), chartValues(), clients(), migrations()];
  return [...new Set(lines.flat())].sort();
}
