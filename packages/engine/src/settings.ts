import { availableParallelism, tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { byteSize, count, type Settings } from "@lakehouse/runtime";
import { z } from "zod";

export const scratchSettings = {
  LAKEHOUSE_SCRATCH_DIR: z
    .string()
    .optional()
    .transform((folder) => folder ?? tmpdir())
    .describe(
      "Where engines spill, and where files wait on their way in or out. By default the system's temporary folder.",
    ),
};

export const engineSettings = {
  ...scratchSettings,
  LAKEHOUSE_MEMORY_LIMIT: byteSize
    .prefault("2GB")
    .describe("The memory of each engine. A statement that needs more spills."),
  LAKEHOUSE_SPILL_LIMIT: byteSize.prefault("20GB").describe("The scratch disk of each engine."),
  LAKEHOUSE_THREADS: count
    .optional()
    .transform((threads) => threads ?? availableParallelism())
    .describe("The threads of each engine. By default one for each core."),
  LAKEHOUSE_EXTENSION_DIR: z
    .string()
    .optional()
    .transform((folder) => folder ?? fileURLToPath(new URL("../../../.tools/extensions", import.meta.url)))
    .describe("The folder of DuckDB's extension files. By default the one that set-up fills."),
};

export type EngineSettings = Settings<typeof engineSettings>;
