/** Every method of the protos, over REST and gRPC, in every role. And every change from a stale version, and twice. */
import { randomUUID } from "node:crypto";
import { globSync } from "node:fs";
import { join } from "node:path";
import type { DescMethod } from "@bufbuild/protobuf";
import { isChange, routeOf } from "@lakehouse/rest";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectGrpc } from "../../e2e/harness/grpc.ts";
import { repository } from "../../e2e/harness/programs.ts";
import { kinds, type Named, unversioned } from "./definitions.ts";
import { emailOf, project, type Role, roles, type Stage, setStage } from "./stage.ts";
import { ownRefusals, rules } from "./who-may.ts";

const files = globSync(join(repository, "packages/proto/src/lakehouse/v1/*.ts"));
const exported = (await Promise.all(files.map((file) => import(file)))).flatMap(Object.values);
const methods: DescMethod[] = exported.flatMap((each) => (each.kind === "service" ? each.methods : []));
const methodNamed = (wanted: string) => methods.find(({ name }) => name === wanted) as DescMethod;

let stage: Stage;
beforeAll(async () => {
  stage = await setStage();
}, 300_000);
afterAll(() => stage.stop());

let made = 0;
const newName = () => `made${++made}x`;
const upload = () => Buffer.from(JSON.stringify([{ word: newName() }]));

function restMethod(role: Role, { localName }: DescMethod) {
  return Object.values(stage.users[role].client).find((each) => typeof each === "object" && localName in each)[
    localName
  ];
}

/** Each gives the first answer. */
const protocols = {
  async rest(role: Role, method: DescMethod, request: object) {
    const { methodKind } = method;
    const answer = await restMethod(role, method)(request, methodKind === "client_streaming" ? upload() : undefined);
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
  const method = methodNamed(methodName);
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

const changes = methods.filter(isChange);

test("each changing method takes a version and has a case for it, or has a reason not to", () => {
  const namesOf = (takesVersion: boolean) =>
    changes
      .filter((method) => !!routeOf(method).request.field.ifVersion === takesVersion)
      .map(({ name }) => name)
      .sort();
  expect(kinds.flatMap((kind) => kind.methods).sort()).toEqual(namesOf(true));
  expect(Object.values(unversioned).flat().sort()).toEqual(namesOf(false));
});

test.for(kinds.flatMap((kind) => kind.methods.map((name) => ({ name, kind }))))(
  "$name from a stale version is a conflict, and changes nothing",
  async ({ name, kind }) => {
    const [allowed, prepare] = rules[name];
    const request = (await prepare(stage, newName())) as Named;
    const role = name.includes("SavedQuery") ? "owner" : (allowed.at(-1) as Role);
    const send = (as: Role, ifVersion: string) => protocols.rest(as, methodNamed(name), { ...request, ifVersion });
    const version = async () => (await kind.read(stage, request))?.version ?? "none";

    const stale = await version();
    await kind.change(stage, request);
    const present = await version();
    for (const ifVersion of new Set([stale, "none"]))
      await expect(send(role, ifVersion)).rejects.toMatchObject({ reason: "VERSION_CONFLICT", httpStatus: 409 });
    if (!name.includes("SavedQuery"))
      expect(await send("stranger", stale).catch((error) => endingOf("stranger", error, methodNamed(name)))).toBe(
        "refused",
      );
    expect(await version()).toBe(present);

    // A version in the answer is the one that a read then gives.
    const answer = await send(role, present);
    const answered = [answer, ...Object.values(answer)].find((part) => part?.version)?.version;
    if (answered) expect(await version()).toBe(answered);
  },
);

/** What a repeat must not add to: the caller's changes in the trail, the jobs, and the rows that writes and loads add. */
async function effectsOf(role: Role) {
  // The read below is on record too, and would push the last change off a short page.
  const { records } = await stage.admin.audit.listAuditRecords({ principal: emailOf(role), pageSize: 1000 });
  const { jobs } = await stage.admin.jobs.listJobs({ project, pageSize: 10 });
  return {
    change: records.find(({ statement }) => !statement)?.id,
    job: jobs.find(({ requester }) => requester === emailOf(role))?.id,
    snapshot: (await stage.owner.query("SELECT 1")).snapshotId,
  };
}

// A sign-in's code works once, and has no principal yet whose key it could be.
test.for(changes.map(({ name }) => name).filter((name) => name !== "CreateSignIn"))(
  "%s with an idempotency key is applied once, and repeats its answer",
  async (name) => {
    const method = methodNamed(name);
    const [allowed, prepare] = rules[name];
    const role = allowed.includes("owner") ? "owner" : (allowed.at(-1) as Role);
    const isStatement = name === "ExecuteStatement";
    const request = isStatement ? { sql: "INSERT INTO sales.orders VALUES (2)" } : await prepare(stage, newName());
    const file = method.methodKind === "client_streaming" ? [upload()] : [];
    const idempotencyKey = randomUUID();
    async function send(given = request, data = file) {
      const answer = await restMethod(role, method)(given, ...data, { idempotencyKey });
      // A repeated statement has a record of its own, which says that it was applied before.
      return isStatement || name === "ImportFile" ? answer.snapshotId : answer;
    }

    const [first, second] = await Promise.all([send(), send()]);
    expect(second).toEqual(first);
    for (const job of first.jobs ?? (first.job ? [first.job] : [])) await stage.admin.waitForJob(job.id);
    const effects = await effectsOf(role);
    expect(await send()).toEqual(first);
    expect(await effectsOf(role)).toEqual(effects);

    const { createShare } = stage.users[role].client.shares;
    const other =
      file.length > 0
        ? send(request, [upload()])
        : isStatement
          ? send({ sql: "DELETE FROM sales.orders" })
          : createShare({ project, name: newName() }, { idempotencyKey });
    await expect(other).rejects.toMatchObject({ reason: "IDEMPOTENCY_KEY_REUSED" });
  },
);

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
