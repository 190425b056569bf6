/** Every method of the protos, over REST and gRPC, in every role. */
import { globSync } from "node:fs";
import { join } from "node:path";
import type { DescMethod } from "@bufbuild/protobuf";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectGrpc } from "../../e2e/harness/grpc.ts";
import { repository } from "../../e2e/harness/programs.ts";
import { type Role, roles, type Stage, setStage } from "./stage.ts";
import { ownRefusals, rules } from "./who-may.ts";

const files = globSync(join(repository, "packages/proto/src/lakehouse/v1/*.ts"));
const exported = (await Promise.all(files.map((file) => import(file)))).flatMap(Object.values);
const methods: DescMethod[] = exported.flatMap((each) => (each.kind === "service" ? each.methods : []));

let stage: Stage;
beforeAll(async () => {
  stage = await setStage();
}, 300_000);
afterAll(() => stage.stop());

let made = 0;
const newName = () => `made${++made}x`;
const upload = () => Buffer.from(JSON.stringify([{ word: newName() }]));

/** Each gives the first answer. */
const protocols = {
  async rest(role: Role, { localName, methodKind }: DescMethod, request: object) {
    const service = Object.values(stage.users[role].client).find(
      (each) => typeof each === "object" && localName in each,
    );
    const answer = await service[localName](request, methodKind === "client_streaming" ? upload() : undefined);
    if (methodKind === "server_streaming") for await (const part of answer.data ?? answer) return part;
    return answer;
  },
  async grpc(role: Role, method: DescMethod, request: object) {
    const client = connectGrpc(stage.lake.grpcAddress, stage.users[role].token);
    const parts = [{ part: { case: "header", value: request } }, { part: { case: "data", value: upload() } }];
    return client.first(method, method.methodKind === "client_streaming" ? parts : [request]).finally(client.close);
  },
};

const asText = (answer: unknown) => JSON.stringify(answer, (_, value) => (typeof value === "bigint" ? 0 : value));

function endingOf(role: Role, { reason, message }: { reason: string; message: string }, method: DescMethod): string {
  const only = role === "nobody" ? "UNAUTHENTICATED" : ownRefusals[method.name];
  const refused = only ? reason === only : /^(PERMISSION_DENIED|(SCHEMA_|TABLE_)?NOT_FOUND)$/.test(reason);
  return refused ? "refused" : `${reason}: ${message}`;
}

test("each method has a rule, and each rule a method", () => {
  expect(Object.keys(rules).sort()).toEqual(methods.map(({ name }) => name).sort());
});

test.for(Object.keys(rules))("%s", async (methodName) => {
  const method = methods.find(({ name }) => name === methodName) as DescMethod;
  const [allowed, prepare, shownTo, text] = rules[methodName];
  const expected = (role: Role) =>
    !allowed.includes(role) ? "refused" : shownTo?.includes(role) ? "shown" : "answered";
  // The refused go first, with a request that then works. So it was the caller who was refused, and nothing was done.
  const inOrder = roles.toSorted((a, b) => Number(allowed.includes(a)) - Number(allowed.includes(b)));
  const isRead = /^(List|Get|Read)/.test(methodName);

  let name = "";
  let request: object | undefined;
  for (const [protocol, call] of Object.entries(protocols)) {
    const endings: Record<string, string> = {};
    for (const role of inOrder) {
      if (!request) name = newName();
      request ??= await prepare(stage, name);
      endings[role] = await call(role, method, request).then(
        (answer) => (shownTo && asText(answer).includes(text ?? name) ? "shown" : "answered"),
        (error) => endingOf(role, error, method),
      );
      if (!isRead && endings[role] !== "refused") request = undefined;
    }
    expect(endings, protocol).toEqual(Object.fromEntries(roles.map((role) => [role, expected(role)])));
  }
});

const handshake = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });

test.each([
  ["GET", "/", 200, 200],
  ["GET", "/healthz", 200, 200],
  ["GET", "/readyz", 200, 200],
  ["GET", "/openapi.json", 200, 200],
  ["GET", "/auth/session", 200, 200],
  ["POST", "/auth/session", 401, 204],
  ["POST", "/auth/logout", 401, 204],
  ["POST", "/mcp", 401, 200],
  // It is for recipients, whom no principal can pass for.
  ["GET", "/delta-sharing/shares", 401, 401],
])("%s %s, which is in no proto, gives nobody %i and the others %i", async (method, path, forNobody, forOthers) => {
  for (const role of roles) {
    const { token } = stage.users[role];
    const headers = {
      ...(token && { Authorization: `Bearer ${token}` }),
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
    };
    const answer = await fetch(stage.lake.url + path, { method, headers, body: path === "/mcp" ? handshake : null });
    await answer.arrayBuffer();
    expect(answer.status, role).toBe(token ? forOthers : forNobody);
  }
});
