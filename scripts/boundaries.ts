/** Which part of the repository may import which. Pure. */
import { posix } from "node:path";

/** The folder of each workspace package, by its name. */
export type Workspace = Map<string, string>;

interface Import {
  file: string;
  specifier: string;
  /** The top folders of the importing file and of the imported workspace package. */
  from: string;
  to: string;
  inTest: boolean;
}

/** The folder of the workspace package that holds `path`, or "" for the root's own files. */
function packageOf(path: string, workspace: Workspace): string {
  return workspace.values().find((folder) => `${path}/`.startsWith(`${folder}/`)) ?? "";
}

const topOf = (path: string) => path.split("/")[0] ?? "";

/** Each rule, with what breaks it. */
const rules: Record<string, (found: Import) => boolean> = {
  "a service imports packages, never another service": ({ from, to, inTest }) =>
    from === "services" && (to === "services" || to === "launcher" || (to === "clients" && !inTest)),
  "a package imports no service, client or launcher": ({ from, to }) =>
    from === "packages" && ["services", "clients", "launcher"].includes(to),
  "clients and end-to-end tests reach services only over the network": ({ from, to }) =>
    ["clients", "test"].includes(from) && to === "services",
  "the launcher imports only a service's main and settings": ({ from, to, specifier }) =>
    from === "launcher" && to === "services" && !/\/(main|settings)$/.test(specifier),
  "only packages/engine imports DuckDB": ({ file, specifier, from, inTest }) =>
    specifier.startsWith("@duckdb/") && !file.startsWith("packages/engine/") && !inTest && from !== "bench",
};

const staticImport = /^\s*(?:import\s*|(?:import|export)\b[^;"'`]*?\bfrom\s*)["']([^"']+)["']/gm;
const dynamicImport = /\b(?:import|require)\(\s*["']([^"']+)["']/g;

export function specifiersIn(source: string): string[] {
  return [...source.matchAll(staticImport), ...source.matchAll(dynamicImport)].map(([, specifier = ""]) => specifier);
}

/** One line for each import in `source` that breaks a rule. `file` is relative to the root. */
export function findViolations(file: string, source: string, workspace: Workspace): string[] {
  const own = packageOf(file, workspace);
  const inTest = file.endsWith(".test.ts") || own === "test";
  return specifiersIn(source).flatMap((specifier) => {
    const report = (rule: string) => `${file} imports ${specifier}, but ${rule}`;
    if (specifier.startsWith(".")) {
      const target = posix.join(posix.dirname(file), specifier);
      const leaves = own !== "" && packageOf(target, workspace) !== own;
      return leaves ? [report("a relative import stays in its package")] : [];
    }
    const target = workspace.get(specifier.split("/").slice(0, 2).join("/")) ?? "";
    const found = { file, specifier, from: topOf(file), to: target === own ? "" : topOf(target), inTest };
    return Object.entries(rules).flatMap(([rule, isBrokenBy]) => (isBrokenBy(found) ? [report(rule)] : []));
  });
}
