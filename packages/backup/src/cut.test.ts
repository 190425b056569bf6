import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase, type Session } from "@lakehouse/database";
import { createDatabase } from "@lakehouse/testing";
import { expect, onTestFinished, test } from "vitest";
import { takeCut } from "./cut.ts";

test("a cut holds no commit without its intent, and no applied commit that the lake lacks", async () => {
  const [control, ducklake] = [openDatabase(await createDatabase()), openDatabase(await createDatabase())];
  onTestFinished(async () => void (await Promise.all([control.close(), ducklake.close()])));
  await control.query("CREATE TABLE progress AS SELECT 0 AS intended, 0 AS applied");
  await ducklake.query("CREATE SCHEMA ledger; CREATE TABLE ledger.commits (n integer)");
  let writing = true;
  const writer = (async () => {
    while (writing) {
      await control.query("UPDATE progress SET intended = intended + 1");
      await ducklake.query("INSERT INTO ledger.commits VALUES (1)");
      await control.query("UPDATE progress SET applied = applied + 1");
    }
  })();
  // With its answers this late, the writer gets far ahead of two snapshots that are simply taken in turn.
  const slow = {
    ...control,
    async session() {
      const session = await control.session();
      return { ...session, query: (text: string) => session.query(text).finally(() => sleep(40)) } as Session;
    },
  };

  for (let round = 0; round < 5; round++) {
    using cut = await takeCut({ control: slow, ducklake });
    const [progress] = await cut.control.query("SELECT * FROM progress");
    const committed = (await cut.ducklake.query("SELECT FROM ledger.commits")).length;
    expect(progress?.intended).toBeGreaterThanOrEqual(committed);
    expect(progress?.applied).toBeLessThanOrEqual(committed);
  }
  writing = false;
  await writer;
});
