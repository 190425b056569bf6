import { globSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { code, page, table } from "./markdown.ts";

const introduction = `Settings are environment variables, read once at start. An empty one counts as unset. \`lakehouse serve\` needs those
marked *required*; \`lakehouse dev\` supplies them itself.`;

export async function settingsPage(root: string): Promise<string> {
  const sections = globSync("services/*/src/settings.ts", { cwd: root })
    .sort()
    .map(async (path) => {
      const { settings }: { settings: Record<string, z.ZodType> } = await import(join(root, path));
      const rows = Object.keys(settings)
        .sort()
        .map((name) => describe(name, settings[name] as z.ZodType));
      return [`## ${path.split("/")[1]}`, table(["Variable", "Default", "Meaning"], rows)];
    });
  return page("Settings", "each service's src/settings.ts", [introduction, ...(await Promise.all(sections)).flat()]);
}

function describe(name: string, schema: z.ZodType): string[] {
  // The input's side has a default as it is written, such as `2GB`.
  const input = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const unset = schema.safeParse(undefined);

  const meaning = schema.description ?? input.description;
  if (!meaning) throw new Error(`${name} has no description`);
  // A default that is told in words depends on the machine, and this page must not.
  const fallback = /by default/i.test(meaning) ? "" : String(input.default ?? unset.data ?? "");
  const choices = input.enum ? ` One of ${input.enum.map((choice) => code(String(choice))).join(", ")}.` : "";
  return [code(name), unset.success ? fallback && code(fallback) : "*required*", meaning + choices];
}
