import { seededRandom } from "@lakehouse/testing";
import { expect, test } from "vitest";
import { quoteName } from "../quote.ts";
import { readSource } from "../source.ts";
import { parseStatement } from "../statement.ts";
import { withoutPolicyText } from "./rules.ts";

const parse = (sql: string) => parseStatement(readSource(sql));

function actionsOf(sql: string) {
  const statement = parse(sql);
  return statement.class === "command" ? statement.actions : undefined;
}

const words = ["SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "USAGE", "CREATE"];
const subsets = Array.from({ length: 2 ** words.length - 1 }, (_, bits) =>
  words.filter((_, at) => ((bits + 1) >> at) & 1),
);

test("no list of privileges gives or takes more than it names", () => {
  const changes = ["INSERT", "UPDATE", "DELETE"];
  const abilities = { read: ["SELECT"], write: ["SELECT", ...changes], all: ["SELECT", ...changes], changes };
  const accepted: string[] = [];
  for (const named of subsets) {
    for (const sql of ["TABLE s.t", "SCHEMA s"].flatMap((on) => [
      `GRANT ${named} ON ${on} TO x`,
      `REVOKE ${named} ON ${on} FROM x`,
    ])) {
      try {
        const [action] = actionsOf(sql) ?? [];
        const meant = action && "privilege" in action ? abilities[action.privilege as keyof typeof abilities] : [];
        expect(named, sql).toEqual(expect.arrayContaining(meant));
        // Writing on a schema is also creating and dropping, which none of these words says.
        if (sql.includes("SCHEMA")) expect(meant.length, sql).toBeLessThan(2);
        accepted.push(sql);
      } catch (error) {
        expect(error, sql).toMatchObject({
          reason: "STATEMENT_NOT_ALLOWED",
          hint: expect.stringMatching(/GRANT|REVOKE/),
        });
      }
    }
  }
  expect(accepted).toHaveLength(14);
});

test("names stay names, and a policy's text stays out of the record, however a statement is spaced or cut", () => {
  const random = seededRandom("commands");
  const names = ["a", "filter", "mask", "set mask", 'q"uote', "a;b", "é😀", "x) OR (true", "--", "/*", "'"];
  const spaces = [" ", "\n", " /* set mask ( */ ", " -- filter\n", "\t"];
  for (let run = 0; run < 500; run++) {
    const [table, column] = [random.pick(names), random.pick(names)];
    const sql = `${quoteName(column)} <> 'hidden)'`;
    const isMask = random.below(2) === 0;
    const clause = isMask ? ["ALTER", "COLUMN", quoteName(column), "SET", "Mask"] : ["set", "ROW", "FILTER"];
    const parts = ["ALTER", "TABLE", quoteName("s", table), ...clause, "(", sql, ")"];
    const text = parts.map((part) => part + random.pick(spaces)).join("");
    expect(parse(text), text).toMatchObject({
      names: [{ parts: ["s", table] }],
      actions: [isMask ? { column, sql } : { sql }],
    });
    for (const broken of [text, text.slice(0, text.lastIndexOf("'")), `SELECT 1; ${text}`])
      expect(withoutPolicyText(broken), broken).not.toContain("hidden");
  }
});

test.each([
  "DROP tag",
  "DROP tag CASCADE",
  "DROP tag.field",
  "DROP policy",
  "DROP COLUMN release",
  "ADD exempt INT",
  "ALTER mask SET DEFAULT 1",
])("ALTER TABLE s.t %s is about a column", (clause) =>
  expect(parse(`ALTER TABLE s.t ${clause}`).kind).toBe("alterTable"),
);
