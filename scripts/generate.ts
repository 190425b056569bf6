/** Rewrites every generated file: the protos' code, the OpenAPI document and the reference pages. */
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const root = join(import.meta.dirname, "..");
const tool = (name: string, args: string[], input?: string) =>
  execFileSync(join(root, "node_modules/.bin", name), args, { cwd: root, input, maxBuffer: 2 ** 28 });

function write(path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}

tool("buf", ["generate", "--clean"]);

// These import the code that was just generated, so they can't load any sooner.
const { readApi } = await import("./generate/protos.ts");
const { openApi } = await import("./generate/openapi.ts");
const { apiPage } = await import("./generate/api-page.ts");
const { cliPage } = await import("./generate/cli-page.ts");
const { errorsPage } = await import("./generate/errors-page.ts");
const { eventsPage } = await import("./generate/events-page.ts");
const { settingsPage } = await import("./generate/settings-page.ts");

const api = readApi(tool("buf", ["build", "--as-file-descriptor-set", "-o", "-"]));
const openApiPath = "services/gateway/openapi.json";
write(
  openApiPath,
  tool("biome", ["format", `--stdin-file-path=${openApiPath}`], JSON.stringify(openApi(api), null, 2)),
);
write("docs/reference/api.md", apiPage(api));
write("docs/reference/cli.md", cliPage());
write("docs/reference/errors.md", errorsPage());
write("docs/reference/events.md", eventsPage(api.events));
write("docs/reference/settings.md", await settingsPage(root));
