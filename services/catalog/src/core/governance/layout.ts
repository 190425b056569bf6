/** A project's layers, and the two layouts that come ready-made. */
import type { ProjectRules } from "./state.ts";

export interface Layer {
  name: string;
  raw: boolean;
  pattern: string;
}

export interface Layout {
  layers: Layer[];
  uniqueNames: boolean;
  environment: string;
}

const layer = (name: string, pattern = ""): Layer => ({ name, raw: name === "raw", pattern });

export const presets = {
  medallion: { layers: [layer("raw"), layer("curated")], uniqueNames: false, environment: "dev" },
  dbt: {
    layers: [
      layer("raw", "<source>__<entity>"),
      layer("staging", "stg_<source>__<entity>"),
      layer("intermediate", "int_<name>"),
      layer("marts"),
    ],
    uniqueNames: true,
    environment: "dev",
  },
} satisfies Record<string, Layout>;

export function isRaw({ layout }: ProjectRules, schema: string): boolean {
  return layout.layers.some(({ name, raw }) => raw && name === schema);
}
