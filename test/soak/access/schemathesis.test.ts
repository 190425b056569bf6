/** Requests that Schemathesis makes up from the OpenAPI file, valid and not, get no 5xx, and answers that fit the file. */
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { seededRandom, temporaryFolder } from "@lakehouse/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { environmentOf, repository } from "../../e2e/harness/programs.ts";
import { emailOf, project, type Stage, setStage } from "./stage.ts";

const examples = process.env.LAKEHOUSE_TEST_EXAMPLES ?? "10";

const skipped = {
  followEvents: "Its answer never ends.",
  setRemote: "The lake would call the addresses that were made up.",
};

const inPath = (values: object) =>
  `parameters = { ${Object.entries(values).map(([name, value]) => `"path.${name}" = "${value}"`)} }`;

let stage: Stage;
beforeAll(async () => {
  stage = await setStage();
  // So that no request stops at a missing right.
  await stage.admin.identity.updatePrincipal({ name: emailOf("owner"), administrator: true, auditor: true });
  await stage.owner.shares.createShare({ project, name: "partners" });
}, 300_000);
afterAll(() => stage.stop());

test.each([
  ["made-up names", {}],
  ["names that exist", { project, schema: "sales", table: "orders", share: "partners", source: "feed" }],
])("with %s in its paths", async (_, names) => {
  const cwd = temporaryFolder();
  // It reuses the names that it is answered with, and would turn these on its own caller.
  const { token } = await stage.owner.identity.createToken();
  const bystander = { name: emailOf("bystander") };
  const aimed = { revokeToken: { id: token?.id }, updatePrincipal: bystander, handOver: bystander };
  const settings = Object.entries(aimed).map(
    ([operation, path]) => `[[operations]]\ninclude-operation-id = "${operation}"\n${inPath(path)}`,
  );
  writeFileSync(join(cwd, "schemathesis.toml"), [inPath(names), ...settings].join("\n"));
  const args = [
    ...["run", `${stage.lake.url}/openapi.json`, "--header", `Authorization: Bearer ${stage.users.owner.token}`],
    ...["--checks", "not_a_server_error,response_schema_conformance", "--phases", "fuzzing"],
    ...[
      "--max-examples",
      examples,
      "--seed",
      String(seededRandom("api").below(2 ** 31)),
      "--generation-database",
      "none",
    ],
    ...["--max-redirects", "0", "--request-timeout", "120", "--suppress-health-check", "all", "--warnings", "off"],
    ...["--no-shrink", "--no-color", "--generation-with-security-parameters", "false"],
    ...Object.keys(skipped).flatMap((operation) => ["--exclude-operation-id", operation]),
  ];
  const program = join(repository, ".tools/schemathesis/bin/schemathesis");
  const ended = await promisify(execFile)(program, args, { cwd, env: environmentOf({}) }).catch((error) => error);
  expect(ended.code, `${ended.stdout}${ended.stderr}${stage.lake.process.output()}`).toBeUndefined();
  expect(Number(/Tested: (\d+)/.exec(ended.stdout)?.[1])).toBeGreaterThan(100);
  expect((await stage.owner.identity.getCaller()).principal?.administrator).toBe(true);
});
