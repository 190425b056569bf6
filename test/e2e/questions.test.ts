import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { demoCases } from "@lakehouse/cli/score/demo-cases";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { startScriptedModel } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Lake, startLake, type User } from "./harness/lake.ts";

const model = await startScriptedModel();
let lake: Lake;
let reader: User;

beforeAll(async () => {
  lake = await startLake({ demo: true, environment: model.environment });
  await lake.admin.query("CREATE TABLE demo.salaries (hidden_column INTEGER)");
  await lake.admin.query("ALTER TABLE demo.customers ALTER name SET DEFAULT 'A default'");
  reader = await lake.user("reader@example.com");
  const grant = { project: "lake", schema: "demo", table: "customers", privilege: Privilege.READ };
  await lake.admin.projects.createGrant({ ...grant, grantee: "reader@example.com" });
});
afterAll(() => lake.stop().then(model.stop));

const question = "How many regions pay salaries?";
const count = "SELECT count(DISTINCT region) AS regions FROM demo.customers";
const draft = () => reader.client.questions.draftQuery({ question });

test("the model is told only of what the caller may see, and the draft doesn't run", async () => {
  model.script(`Here you are:\n\`\`\`sql\n${count};\n\`\`\``);
  expect(await draft()).toMatchObject({
    sql: count,
    columns: [{ name: "regions", type: "BIGINT" }],
    tablesShown: ["demo.customers"],
    repaired: false,
  });
  const sent = JSON.stringify(model.requests);
  expect(sent).toContain("country VARCHAR -- A two-letter code");
  expect(sent).not.toMatch(/hidden_column|orders|example\.com|Customer 1|A default|region =/);
  expect((await reader.client.history.listStatements({})).statements).toEqual([]);
  expect((await lake.admin.audit.listAuditRecords({ action: "lakehouse.question" })).records).toMatchObject([
    { principal: "reader@example.com", details: { tablesShown: ["demo.customers"] } },
  ]);
});

test("a schema that the model left out is put back", async () => {
  model.script("WITH c AS (FROM Customers) SELECT customers.id FROM c, customers");
  expect((await draft()).sql).toBe("WITH c AS (FROM demo.Customers) SELECT customers.id FROM c, demo.customers");
});

test.each([
  ["SELECT regoin FROM demo.customers", "regoin"],
  ["FROM demo.salaries", 'no table or view "demo.salaries"'],
  ["DELETE FROM demo.customers", "must be a SELECT"],
  ["EXPLAIN ANALYZE SELECT 1", "must be a SELECT"],
  ["SHOW TABLES", "must be a SELECT"],
  ["SELECT 1; SELECT 2", "one statement"],
  ["SELECT ?", "parameters"],
  ["FROM read_csv('a.csv')", "not allowed"],
  ["", "empty"],
])("%j is sent back once, with the reason", async (first, reason) => {
  model.script(first, count);
  expect(await draft()).toMatchObject({ sql: count, repaired: true });
  expect(model.requests[1]?.body.messages.at(-1)?.content).toContain(reason);
});

test("nonsense twice is refused, and so is a question that needs no model to refuse", async () => {
  model.script("Gladly!", "I like turtles.", count);
  await expect(draft()).rejects.toMatchObject({ reason: "DRAFT_REFUSED", hint: expect.stringContaining("turtles") });
  for (const odd of [" ", "?".repeat(2001)])
    await expect(reader.client.questions.draftQuery({ question: odd })).rejects.toMatchObject({
      reason: "INVALID_REQUEST",
    });
  expect(model.requests).toHaveLength(2);
});

test("the CLI prints the draft, or runs it under the caller's policy and keeps the question", async () => {
  model.script(count, count);
  const { token, client } = reader;
  expect((await lake.cli(["ask", question], { token })).stdout).toBe(`${count}\n`);
  expect(await lake.cli(["ask", question, "--run", "--format", "csv"], { token })).toMatchObject({
    stdout: "regions\n1\n",
    stderr: expect.stringContaining(count),
  });
  expect((await client.history.listStatements({ text: "pay salaries" })).statements).toMatchObject([
    { sql: count, question },
  ]);
});

test("a model is scored by its results", async () => {
  const mistakes = ["SELECT 1", "SELECT name::INTEGER FROM demo.products", "No.", "No!"];
  model.script(...mistakes, ...demoCases.slice(3).map(({ sql }) => `SELECT 'more', * FROM (${sql})`));
  const { stderr } = await lake.cli(["score"]);
  expect(stderr).toContain("1 of 20: wrong\n2 of 20: failed\n3 of 20: no draft\n");
  expect(stderr).toContain("Score: 17 of 20 right.");

  await writeFile(join(lake.folder, "own.yaml"), `- { question: Regions?, sql: SELECT 3 }`);
  model.script(count);
  expect((await lake.cli(["score", "--cases", "own.yaml"])).stderr).toContain("Score: 1 of 1 right.");
});
