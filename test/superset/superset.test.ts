/** A real BI tool on the Postgres wire, as a reader from whom a policy hides order 2 and the cards. */
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { temporaryFolder } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { startLake } from "../e2e/harness/lake.ts";
import { environmentOf, repository } from "../e2e/harness/programs.ts";
import { openShop } from "../e2e/harness/shop.ts";

test("Superset lists tables, and draws a chart by month", { timeout: 600_000 }, async () => {
  const lake = await startLake();
  onTestFinished(() => lake.stop());
  const { user, password, port } = await openShop(lake);
  const home = temporaryFolder();
  const config = join(home, "superset_config.py");
  writeFileSync(config, 'SECRET_KEY = "only-for-this-test-" * 3\nWTF_CSRF_ENABLED = False\nTALISMAN_ENABLED = False\n');
  const env = environmentOf({
    HOME: home,
    SUPERSET_HOME: home,
    SUPERSET_CONFIG_PATH: config,
    SCARF_ANALYTICS: "false",
  });
  const url = `postgresql://${encodeURIComponent(user)}:${password}@127.0.0.1:${port}/lake`;
  const python = join(repository, ".tools/superset/bin/python");
  const { stdout } = await promisify(execFile)(python, [join(import.meta.dirname, "dashboard.py"), url], { env });

  expect(JSON.parse(stdout.trim().split("\n").at(-1) ?? "")).toMatchObject({
    schemas: ["shop"],
    tables: [
      { value: "orders", type: "table" },
      { value: "recent", type: "view" },
    ],
    columns: ["id", "total", "placed", "tags", "card"].map((name) => ({ name })),
    chart: [
      { month: Date.UTC(2030, 0), total: 9.5, count: 1 },
      { month: Date.UTC(2030, 1), total: 0.75, count: 2 },
    ],
    typed: [1, 3, 4].map((id) => ({ id, card: null })),
  });
});
