/** Which folder of a service may import which. Pure. */
import { posix } from "node:path";
import { specifiersIn } from "./boundaries.ts";

/** Catalog's core, from the bottom up. A layer imports only those before it. */
const coreLayers = [
  "lineage",
  "governance",
  "events",
  "audit",
  "store",
  "identity",
  "guard",
  "decide",
  "commits",
  "service",
  "sessions",
  "planning",
  "management",
];

const core = "services/catalog/src/core/";

interface Import {
  file: string;
  target: string;
}

/** A service's folder, a layer of the core or a feature. Undefined for the files beside those, which wire them up. */
function partOf(file: string): string | undefined {
  return /^services\/catalog\/src\/(core|features)\/[^/]+(?=\/)|^services\/(?!catalog\/)[^/]+\/src\/[^/]+(?=\/)/.exec(
    file,
  )?.[0];
}

function breaksCore({ file, target }: Import): string | undefined {
  if (!file.startsWith(core)) return undefined;
  if (!target.startsWith(core)) return "the core imports no feature, and nothing that lists them";
  const from = partOf(file)?.slice(core.length);
  const to = partOf(target)?.slice(core.length);
  if (from && !coreLayers.includes(from)) return `"${from}" is not among the core's layers`;
  return from && to && coreLayers.indexOf(to) > coreLayers.indexOf(from) ? `"${to}" is a higher layer` : undefined;
}

/** Whether the target's part leads back to the importing file's. */
function closesCircle({ file, target }: Import, importedBy: Map<string | undefined, Import[]>): boolean {
  const from = partOf(file);
  const to = partOf(target);
  if (!from || !to || from === to) return false;
  const reached = new Set([to]);
  for (const part of reached) for (const next of importedBy.get(part) ?? []) reached.add(partOf(next.target) ?? part);
  return reached.has(from);
}

/** One line for each import that breaks a rule. `sources` has each file's text by its path from the root. */
export function findLayerViolations(sources: Map<string, string>): string[] {
  const imports = [...sources]
    .filter(([file]) => file.startsWith("services/") && !file.endsWith(".test.ts"))
    .flatMap(([file, source]) =>
      specifiersIn(source)
        .filter((specifier) => specifier.startsWith("."))
        .map((specifier) => ({ file, target: posix.join(posix.dirname(file), specifier) })),
    );
  const byPart = Map.groupBy(imports, ({ file }) => partOf(file));
  return imports.flatMap((each) => {
    const rule =
      breaksCore(each) ?? (closesCircle(each, byPart) && "a service's folders import each other in no circle");
    return rule ? `${each.file} imports ${each.target}, but ${rule}` : [];
  });
}
