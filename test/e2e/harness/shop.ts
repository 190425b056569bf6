/** A small schema for outside clients to find, and a reader from whom a policy hides part of it. */
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import type { Lake } from "./lake.ts";
import { type Login, loginOf } from "./pgwire.ts";

export async function openShop(lake: Lake): Promise<Login> {
  for (const sql of [
    "CREATE SCHEMA shop",
    "CREATE SCHEMA secret",
    "CREATE TABLE secret.plans (n INT)",
    "CREATE TABLE shop.orders (id INT NOT NULL, total DECIMAL(10,2), placed TIMESTAMPTZ, tags TEXT[], card TEXT)",
    `INSERT INTO shop.orders VALUES (1, 9.5, '2030-01-15 12:00', ['a', 'b c'], '1111'),
       (2, 20, '2030-01-20', ['a'], '2222'), (3, 0.25, '2030-02-01', [], '3333'), (4, 0.5, '2030-02-28', NULL, NULL)`,
    "COMMENT ON TABLE shop.orders IS 'All orders'",
    "CREATE VIEW shop.recent AS SELECT id FROM shop.orders WHERE id < 3",
  ]) {
    await lake.admin.query(sql);
  }
  const grantee = "ana@example.com";
  const { token } = await lake.user(grantee);
  await lake.admin.projects.createGrant({ project: "lake", privilege: Privilege.WRITE, schema: "shop", grantee });
  await lake.cli(["policy", "set", "shop.orders", "--filter", "id <> 2", "--mask", "card=blank"]);
  return loginOf(lake, grantee, token);
}
