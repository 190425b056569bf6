/** Suites that take minutes: faults at random, outages, and other programs' clients. */
import { defineConfig } from "vitest/config";
import { shared } from "./vitest.config.ts";

export default defineConfig({ test: { ...shared, include: ["test/soak/**/*.test.ts"], testTimeout: 600_000 } });
