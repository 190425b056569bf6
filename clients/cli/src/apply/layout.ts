/** The changes to a project's layout and schemas. A schema is never dropped. */
import { create, equals } from "@bufbuild/protobuf";
import { listItems } from "@lakehouse/client";
import { type Layout, LayoutSchema } from "@lakehouse/proto/v1";
import { quoteName } from "@lakehouse/sql";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import type { Change } from "./changes.ts";
import type { ProjectFile } from "./project-file.ts";

type Given = NonNullable<ProjectFile["layout"]>;

/** The preset's layers, or the present ones, as the file changes them. */
function wantedLayout(given: Given, present: Layout, presets: Record<string, Layout>): Layout {
  const preset = Object.entries(presets).find(([name]) => name === given.preset)?.[1];
  if (given.preset && !preset)
    throw new CommandError(`There is no preset "${given.preset}".`, `Choose ${Object.keys(presets).join(" or ")}.`);
  const layers = (preset?.layers ?? (given.layers ? [] : present.layers)).map(({ name, raw, pattern }) => ({
    name,
    raw,
    pattern,
  }));
  for (const { renamedFrom, ...layer } of given.layers ?? []) {
    const isIt = ({ name }: { name: string }): boolean => name === layer.name || name === renamedFrom;
    const listed = layers.find(isIt);
    // A layer stays raw, and keeps its pattern, unless the file says otherwise.
    const { raw = false, pattern = "" } = present.layers.find(isIt) ?? {};
    if (listed) Object.assign(listed, layer);
    else layers.push({ raw, pattern, ...layer });
  }
  const uniqueNames = given.uniqueNames ?? (preset ?? present).uniqueNames;
  return create(LayoutSchema, { layers, uniqueNames, environment: given.environment ?? present.environment });
}

/** `owners` come after all else, because the caller can't manage a schema that they have given away. */
export async function layoutChanges(
  { lake, project }: Context,
  { layout: given, schemas: listed = {} }: ProjectFile,
): Promise<{ structure: Change[]; owners: Change[] }> {
  const { layout: present = create(LayoutSchema), presets, version } = await lake.layouts.getLayout({ project });
  const wanted = given ? wantedLayout(given, present, presets) : present;
  const schemas = await Array.fromAsync(listItems(lake.projects.listSchemas, { project }));
  const exists = (name: string): boolean => schemas.some((schema) => schema.name === name);
  const sql = (text: string) => lake.query(text, { project });
  let ifVersion = version;
  async function setLayout(layout: Layout): Promise<void> {
    ifVersion = (await lake.layouts.setLayout({ project, layout, ifVersion })).version;
  }

  const formerNames = (given?.layers ?? []).flatMap(({ name: to, renamedFrom: from }) => (from ? [{ from, to }] : []));
  const renames = formerNames.filter(({ from, to }) => exists(from) && !exists(to));
  const unlisted = present.layers.filter(({ name }) => !wanted.layers.some((layer) => layer.name === name));
  const surplus = unlisted.filter(
    ({ name }) => !formerNames.some(({ from, to }) => from === name && !(exists(from) && exists(to))),
  );
  const kept = { ...wanted, layers: [...wanted.layers, ...surplus] };

  async function changeLayout(): Promise<void> {
    // Both names are layers while a schema is renamed, so raw is append-only throughout.
    if (renames.length > 0) await setLayout({ ...wanted, layers: [...wanted.layers, ...unlisted] });
    for (const { from, to } of renames) await sql(`ALTER SCHEMA ${quoteName(from)} RENAME TO ${quoteName(to)}`);
    await setLayout(kept);
  }
  const renamed = renames.map(({ from, to }) => `${from} to ${to}`).join(", ");
  const layoutChange: Change = renamed
    ? { action: "rename", kind: "layer", name: renamed, make: changeLayout }
    : { action: "update", kind: "layout", name: kept.layers.map(({ name }) => name).join(", "), make: changeLayout };

  const needed = new Set([...(given ? wanted.layers.map(({ name }) => name) : []), ...Object.keys(listed)]);
  const missing = [...needed].filter((name) => !exists(name) && !renames.some(({ to }) => to === name));
  const structure = [
    ...(renamed || !equals(LayoutSchema, present, kept) ? [layoutChange] : []),
    ...missing.map((name): Change => {
      return { action: "create", kind: "schema", name, make: () => sql(`CREATE SCHEMA ${quoteName(name)}`) };
    }),
    ...surplus.map(({ name }): Change => ({ action: "remove", kind: "layer", name, make: () => setLayout(wanted) })),
  ];
  const owners = Object.entries(listed).flatMap(([schema, { owner }]): Change[] => {
    if (!owner || schemas.some((each) => each.name === schema && each.owner === owner)) return [];
    const make = () =>
      lake.projects.setSchemaOwner({
        project,
        schema,
        owner,
        ifVersion: schemas.find(({ name }) => name === schema)?.version,
      });
    return [{ action: "update", kind: "owner", name: `${schema} to ${owner}`, make }];
  });
  return { structure, owners };
}
