/** The suite that needs a real language model. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({ test: { ...shared, include: ["test/model/**/*.test.ts"], testTimeout: 1_200_000 } });
