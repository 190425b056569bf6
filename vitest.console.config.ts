/** The console in a real browser. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({ test: { ...shared, include: ["test/console/**/*.test.ts"] } });
