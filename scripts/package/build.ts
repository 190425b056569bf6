/**
 * Builds `dist/`, the code of the npm package. Node runs no TypeScript from `node_modules`, so it is bundled, with every
 * library at its locked version but DuckDB, which is native. Other files, such as migrations, ship where they are.
 */
import { existsSync, globSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";

const root = join(import.meta.dirname, "../..");
const dist = join(root, "dist");

/** What is started by its file's name. */
const entryPoints = {
  start: "scripts/package/start.js",
  cli: "clients/cli/src/main.ts",
  engine: "packages/engine/src/child/main.ts",
  cells: "services/ingest/src/gate/cells/worker.ts",
};

/** Makes a module find files from where its source lay, and entry points where they are built. */
function relocate(source: string, path: string): string {
  const place = (target: string) => `new URL(${JSON.stringify(relative(dist, target))}, import.meta.url)`;
  return source.replace(/new URL\("([^"]+\.ts)", import\.meta\.url\)|import\.meta\.(url|dirname)/g, (_, file, part) => {
    if (part === "url") return `${place(path)}.href`;
    if (part === "dirname") return `\`\${import.meta.dirname}/${relative(dist, dirname(path))}\``;
    const entry = Object.entries(entryPoints).find(([, each]) => join(root, each) === resolve(dirname(path), file));
    if (!entry) throw new Error(`${path} starts ${file}, which is no entry point.`);
    return place(join(dist, `${entry[0]}.js`));
  });
}

const relocation: Plugin = {
  name: "relocation",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.[jt]s$/ }, ({ path }) =>
      relative(root, path).includes("node_modules")
        ? undefined
        : { contents: relocate(readFileSync(path, "utf8"), path), loader: "ts" },
    ),
};

/** The licences and notices of the libraries that these files belong to. */
function notices(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
    const texts = globSync("{[Ll][Ii][Cc][Ee][Nn],NOTICE}*{,/*}", { cwd: join(root, folder), withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    return [`==== ${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return sections.join("\n\n");
}

// In a global install from git, npm links to its temporary clone, deletes that, and reports success.
const { npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: fromGit } = process.env;
const installed = join(prefix, "lib/node_modules/lakehouse");
if (fromGit && existsSync(installed) && realpathSync(installed) === root) {
  console.error("To install Lakehouse globally from git, give npm the option --install-links.");
  process.exit(1);
}

rmSync(dist, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints,
  outdir: dist,
  bundle: true,
  // Split into chunks, a CommonJS library that is imported on demand would lose its named exports.
  splitting: false,
  format: "esm",
  platform: "node",
  external: ["@duckdb/node-api", "pg-native"],
  // For the libraries that are CommonJS.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  plugins: [relocation],
  metafile: true,
  logLevel: "warning",
});
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), notices(Object.keys(metafile.inputs)));
