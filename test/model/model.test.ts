/** The whole path against a real, tiny model. That proves the protocols, and says nothing of a good model's drafts. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts, startProgram } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type DevLake, startLake } from "../e2e/harness/lake.ts";
import { repository } from "../e2e/harness/programs.ts";

let lake: DevLake;

beforeAll(async () => {
  const [port] = await freePorts(1);
  const dir = await mkdtemp(join(tmpdir(), "lakehouse-model-"));
  const options = `--host 127.0.0.1 --port ${port} --ctx-size 2048 --parallel 1 --threads 1 --api-key key --offline --no-webui`;
  const stop = await startProgram({
    command: ["llama-server", "--model", join(repository, ".tools/model.gguf"), ...options.split(" ")],
    dir,
    stopSignal: "TERM",
    ready: async () => (await fetch(`http://127.0.0.1:${port}/health`)).ok,
  });
  const environment = {
    LAKEHOUSE_MODEL_URL: `http://127.0.0.1:${port}/v1`,
    LAKEHOUSE_MODEL_NAME: "smol",
    LAKEHOUSE_MODEL_API_KEY: "key",
    LAKEHOUSE_MODEL_TEMPERATURE: "0",
    LAKEHOUSE_MODEL_MAX_TOKENS: "150",
    LAKEHOUSE_MODEL_TIMEOUT_SECONDS: "300",
    LAKEHOUSE_MODEL_TABLES: "1",
  };
  lake = await startLake({ demo: true, environment });
  return () => stop().then(() => rm(dir, { recursive: true }));
});
afterAll(() => lake.stop());

test("the model is scored on 20 questions", async () => {
  const { stdout, stderr, code } = await lake.cli(["score", "--format", "json"]);
  expect(code, stderr).toBe(0);
  console.log(stdout, stderr.trim().split("\n").at(-1));
  expect(stderr).toMatch(/: (right|wrong)\n.*Score: \d+ of 20 right/s);
});

const easyQuestions = [
  "How many orders have the status returned?",
  "What is the highest price of a product?",
  "List the distinct categories of products.",
  "What is the average amount of all orders?",
  "How many customers are there in each region?",
];

test.each(["openai", "anthropic"])("a question is drafted, run and remembered over the %s protocol", async (api) => {
  await lake.process.restart({ LAKEHOUSE_MODEL_API: api });
  // Which drafts of so small a model bind varies with the processor, so any one of these will do.
  for (const question of easyQuestions) {
    const { stdout, stderr, code } = await lake.cli(["ask", question, "--run", "--format", "csv"]);
    if (stderr.includes("DRAFT_REFUSED")) continue;
    expect([code, stdout], stderr).toEqual([0, expect.stringMatching(/.\n/)]);
    const [statement] = (await lake.admin.history.listStatements({ pageSize: 1 })).statements;
    expect(statement).toMatchObject({ question, tablesRead: [expect.stringMatching(/^demo\./)] });
    return expect(stderr).toContain(statement?.sql);
  }
  expect.fail("No question got a draft.");
});

test("a wrong key is told as such", async () => {
  await lake.process.restart({ LAKEHOUSE_MODEL_API_KEY: "another" });
  expect((await lake.cli(["ask", "How many orders?"])).stderr).toContain("refused the lake's key (HTTP 401)");
});
