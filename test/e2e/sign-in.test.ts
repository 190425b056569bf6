/** Single sign-on against a real issuer. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@lakehouse/client";
import { IdentityService, TokenKind } from "@lakehouse/proto/lakehouse/v1/identity_pb";
import { Privilege } from "@lakehouse/proto/lakehouse/v1/projects_pb";
import { UnsecuredJWT } from "jose";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { connectGrpc } from "./harness/grpc.ts";
import { apiAudience, createBrowser, type Issuer, newKey, startIssuer } from "./harness/issuer.ts";
import { type DevLake, startCluster, startLake } from "./harness/lake.ts";
import { askPostgres } from "./harness/postgres.ts";
import { environmentOf, repository, runCommand } from "./harness/programs.ts";

let issuer: Issuer;
let lake: DevLake;

beforeAll(async () => {
  issuer = await startIssuer();
  const roles = { LAKEHOUSE_ADMINISTRATOR_GROUP: "Platform", LAKEHOUSE_GROUPS_MAX_AGE_SECONDS: "3600" };
  lake = await startLake({ environment: { ...issuer.environment, ...roles } });
  issuer.register(lake.url);
  await lake.admin.query("CREATE SCHEMA sales");
  await lake.admin.query("CREATE TABLE sales.orders AS SELECT 7 AS amount");
  await lake.admin.identity.createGroup({ name: "analysts" });
  await lake.admin.projects.createGrant({
    project: "lake",
    privilege: Privilege.READ,
    schema: "sales",
    grantee: "group:analysts",
  });
});

afterAll(async () => {
  await lake?.stop();
  issuer?.stop();
});

const using = (token: string) => createClient({ url: lake.url, token });
const orders = (token: string) =>
  using(token)
    .query("FROM sales.orders")
    .then(
      ({ rows }) => rows,
      ({ reason }) => reason,
    );
const nameOf = async (token: string) => (await using(token).identity.getCaller()).principal?.name;

async function signInWithBrowser(subject: string): Promise<string> {
  const browser = createBrowser(subject);
  const { text } = await browser.visit(`${lake.url}/auth/login`);
  return browser.cookies.get("lakehouse_session") ?? Promise.reject(new Error(text));
}

/** Runs `lakehouse login`, with a browser for the link that it prints. */
async function login(subject: string, home: string, ...options: string[]) {
  const env = environmentOf({ HOME: home, BROWSER: "true" });
  const child = spawn(process.execPath, [join(repository, "clients/cli/src/main.ts"), "login", lake.url, ...options], {
    env,
  });
  const closed = once(child, "close");
  let stderr = "";
  child.stderr.on("data", (data) => {
    stderr += data;
  });
  await expect.poll(() => stderr).toMatch(/http\S+\n/);
  const page = await createBrowser(subject).visit(String(/http\S+/.exec(stderr)));
  const pasted = page.text.trim().split("\n").at(-1);
  if (options.includes("--no-browser")) child.stdin.write(`${pasted}\n`);
  const [code] = await closed;
  return { code, stderr, page: page.text, pasted };
}

test("a person joins, gets access by group, loses it at the issuer, and leaves", async () => {
  await lake.admin.projects.updateProject({ name: "lake", personalSchemas: true });
  const home = join(lake.folder, "ana");
  const ana = (...args: string[]) => runCommand(args, { HOME: home }, "", lake.folder);

  // The first sign-in makes the user, with a schema of her own and no grant.
  issuer.accounts.set("ana", { email: "Ana.Lee@example.com" });
  expect(await login("ana", home)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("as ana.lee@example.com"),
  });
  expect((await stat(join(home, ".config/lakehouse/profiles.json"))).mode & 0o077).toBe(0);
  const apiToken = (await ana("token", "create")).stdout.trim();
  expect(await orders(apiToken)).toBe("TABLE_NOT_FOUND");
  await using(apiToken).query("CREATE TABLE u_ana_lee.notes AS SELECT 'mine' AS note");
  await expect(using(apiToken).query("CREATE SCHEMA another")).rejects.toMatchObject({ reason: "PERMISSION_DENIED" });

  // A group at the issuer counts from her next sign-in, for the API token too.
  issuer.accounts.set("ana", { email: "ana.lee@example.com", groups: ["Analysts"] });
  const session = await signInWithBrowser("ana");
  expect([await orders(session), await orders(apiToken)]).toEqual([[[7]], [[7]]]);
  expect((await ana("--format", "csv", "sql", "FROM sales.orders")).stdout).toBe("amount\n7\n");

  issuer.accounts.set("ana", { email: "ana.lee@example.com" });
  await signInWithBrowser("ana");
  expect([await orders(session), await orders(apiToken)]).toEqual(["TABLE_NOT_FOUND", "TABLE_NOT_FOUND"]);

  // She leaves with a statement running.
  const running = using(apiToken)
    .query("SELECT count(*) FROM range(1e13::BIGINT) WHERE random() < 0")
    .catch(({ reason }) => reason);
  await expect
    .poll(async () => (await using(session).history.listStatements({ text: "1e13" })).statements.length)
    .toBe(1);
  expect((await lake.cli(["user", "disable", "ana.lee@example.com"])).code).toBe(0);
  expect(await running).toBe("CANCELLED");
  expect([await orders(session), await orders(apiToken)]).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED"]);
  expect((await ana("whoami")).stderr).toContain("revoked");
  await expect(signInWithBrowser("ana")).rejects.toThrow("is disabled");

  await lake.cli(["user", "hand-over", "ana.lee@example.com", "--to", "admin@localhost"]);
  expect((await lake.admin.query("FROM u_ana_lee.notes")).rows).toEqual([["mine"]]);
  await lake.admin.projects.updateProject({ name: "lake", personalSchemas: false });

  const { readers } = await lake.admin.audit.listTableReaders({ project: "lake", schema: "sales", table: "orders" });
  expect(readers.find(({ principal }) => principal === "ana.lee@example.com")).toMatchObject({
    readCount: 3n,
    access: [{ reason: "read on sales, as a member of group:analysts" }],
  });
  const { records } = await lake.admin.audit.listAuditRecords({
    principal: "ana.lee@example.com",
    action: "lakehouse.sign_in",
  });
  expect(records.map(({ details }) => [details?.by, details?.joined, details?.left])).toEqual([
    ["browser", [], ["analysts"]],
    ["browser", ["analysts"], []],
    ["command line", [], []],
  ]);
});

describe("the issuer's bearer tokens", () => {
  const bo = { sub: "bo", email: "bo@example.com", groups: ["analysts"] };
  const now = () => Math.floor(Date.now() / 1000);

  test("work over REST and gRPC, and can be revoked in every spelling", async () => {
    issuer.accounts.set("bo", { email: bo.email, groups: bo.groups });
    const token = await issuer.accessToken("bo");
    const caller = await connectGrpc(lake.grpcAddress, token).call(IdentityService.method.getCaller, {});
    expect(caller).toMatchObject({
      principal: { name: bo.email, groups: ["analysts"] },
      token: { kind: TokenKind.SIGN_IN },
    });
    expect(await orders(token)).toEqual([[7]]);

    await lake.admin.identity.revokeToken({ id: caller.token?.id });
    // The last character of this signature has bits to spare.
    const respelt = token.slice(0, -1) + String.fromCharCode(token.charCodeAt(token.length - 1) + 1);
    expect([await orders(token), await orders(respelt)]).toEqual(["UNAUTHENTICATED", "UNAUTHENTICATED"]);
  });

  test.each<[string, () => Promise<string> | string, string]>([
    ["expired", () => issuer.forge({ ...bo, iat: now() - 700, exp: now() - 100 }), "has expired"],
    ["just expired", () => issuer.forge({ ...bo, iat: now() - 700, exp: now() - 1 }), "has expired"],
    ["meant for another audience", () => issuer.accessToken("bo", "https://other.test/api"), "another audience"],
    ["from another issuer", () => issuer.forge({ ...bo, iss: "https://other.test" }), "another issuer"],
    ["without an expiry", () => issuer.forge({ ...bo, exp: undefined }), '"exp"'],
    [
      "unsigned",
      () => new UnsecuredJWT({ ...bo, iss: issuer.url, aud: apiAudience, iat: now(), exp: now() + 600 }).encode(),
      "not signed",
    ],
    ["signed by another key of the same name", async () => issuer.forge(bo, await newKey("first")), "not signed"],
    ["signed by an unknown key", async () => issuer.forge(bo, await newKey("stranger")), "not signed"],
  ])("one that is %s is refused, and that is audited", async (_, make, cause) => {
    const message = expect.stringContaining(cause);
    await expect(using(await make()).query("SELECT 1")).rejects.toMatchObject({ reason: "UNAUTHENTICATED", message });
    const { records } = await lake.admin.audit.listAuditRecords({ pageSize: 1 });
    expect(records).toMatchObject([
      { action: "lakehouse.sign_in.fail", details: { peer: "127.0.0.1", reason: message } },
    ]);
  });

  test("an older token brings no group back, and groups lapse", async () => {
    const cy = { sub: "cy", email: "cy@example.com" };
    await nameOf(await issuer.forge(cy));
    expect(await orders(await issuer.forge({ ...cy, groups: ["analysts"], iat: now() - 60 }))).toBe("TABLE_NOT_FOUND");

    const iat = now() - 600;
    const aging = await issuer.forge({ sub: "di", email: "di@example.com", groups: ["analysts"], iat });
    const { secret } = await using(aging).identity.createToken({});
    expect(await orders(secret)).toEqual([[7]]);
    // Moves her one stored lapse, an hour after the claim, to the next second.
    const moved = await askPostgres(
      lake.controlUrl,
      `WITH raised AS (UPDATE catalog.governance_counter SET version = version + 1)
       UPDATE catalog.group_members SET lapses_at = now() + '1s' WHERE lapses_at = to_timestamp($1) RETURNING claimed`,
      [iat + 3600],
    );
    expect(moved).toHaveLength(1);
    await expect.poll(() => orders(secret)).toBe("TABLE_NOT_FOUND");
    const { records } = await lake.admin.audit.listAuditRecords({ action: "lakehouse.group.lapse" });
    expect(records).toMatchObject([{ target: "di@example.com", details: { groups: ["analysts"] } }]);
  });

  test("a person is their issuer and subject, and only a verified email finds an account", async () => {
    await lake.admin.identity.createPrincipal({ name: "kim@example.com" });
    const signIn = async (claims: object) => nameOf(await issuer.forge(claims));
    await expect(signIn({ sub: "thief", email: "kim@example.com", email_verified: false })).rejects.toThrow(
      "verified email",
    );
    await expect(signIn({ sub: "thief", email: "\u212aim@example.com" })).rejects.toThrow("verified email");
    expect(await signIn({ sub: "kim", email: "kim@example.com" })).toBe("kim@example.com");
    expect(await signIn({ sub: "kim", email: "admin@localhost" })).toBe("kim@example.com");
    await expect(signIn({ sub: "new-kim", email: "kim@example.com" })).rejects.toThrow("another account");
    await lake.cli(["user", "unlink", "kim@example.com"]);
    expect(await signIn({ sub: "new-kim", email: "kim@example.com" })).toBe("kim@example.com");
  });

  test("the issuer's new key is picked up, and its old one dropped", async () => {
    const [old, ops] = [await issuer.forge(bo), { sub: "ops", email: "ops@example.com", groups: ["platform"] }];
    await issuer.rotateKey();
    const token = await issuer.forge(ops);
    await expect.poll(() => nameOf(token), { interval: 1100 }).toBe(ops.email);
    expect((await using(token).identity.getCaller()).principal?.administrator).toBe(true);
    expect(await orders(old)).toBe("UNAUTHENTICATED");
  });
});

describe("the browser", () => {
  beforeAll(() => void issuer.accounts.set("eve", { email: "eve@example.com" }));

  test("gets a cookie that scripts can't read and other sites can't use, and can log out", async () => {
    const browser = createBrowser("eve");
    expect((await browser.visit(`${lake.url}/auth/login?next=/healthz`)).url).toBe(`${lake.url}/healthz`);
    expect(browser.setCookies.find((line) => line.startsWith("lakehouse_session"))).toMatch(/HttpOnly; SameSite=Lax/);
    const cookie = browser.cookieHeader();
    const status = async (path: string, method: string, headers: object) =>
      (await fetch(lake.url + path, { method, headers: { cookie, ...headers } })).status;
    const ours = { "Lakehouse-Session": "1" };
    expect([await status("/v1/me", "GET", {}), await status("/v1/me", "GET", ours)]).toEqual([401, 200]);
    expect([await status("/auth/logout", "POST", {}), await status("/auth/logout", "POST", ours)]).toEqual([401, 204]);
    expect(await status("/v1/me", "GET", ours)).toBe(401);
  });

  test.each(["//127.0.0.1:1/", "/\\127.0.0.1:1", "http://127.0.0.1:1/"])("is never sent on to %s", async (next) => {
    const { text } = await createBrowser("eve").visit(`${lake.url}/auth/login?next=${encodeURIComponent(next)}`);
    expect(text).toContain("signed in as eve@example.com");
  });

  test("can't be handed someone else's login", async () => {
    const { url: callback } = await createBrowser("eve").visit(`${lake.url}/auth/login`, `${lake.url}/auth/callback`);
    const victim = createBrowser("bo");
    expect((await victim.visit(callback)).status).toBe(401);
    await victim.visit(`${lake.url}/auth/login`, issuer.url);
    expect((await victim.visit(callback)).status).toBe(401);
    expect(victim.cookies.has("lakehouse_session")).toBe(false);
  });
});

test("the CLI logs in without a browser of its own, and keeps named profiles", async () => {
  const HOME = join(lake.folder, "fay");
  const cli = (args: string[], input?: string) => runCommand(args, { HOME }, input, lake.folder);
  const who = async (...options: string[]) =>
    JSON.parse((await cli(["--format", "json", ...options, "whoami"])).stdout)[0].name;
  issuer.accounts.set("fay", { email: "fay@example.com" });
  const { code, pasted } = await login("fay", HOME, "--no-browser", "--profile", "work");
  expect(code).toBe(0);
  await expect(using(String(pasted)).signIns.createSignIn({ verifier: "a guess" })).rejects.toMatchObject({
    reason: "UNAUTHENTICATED",
  });

  await cli(["login", lake.url, "--with-token", "--profile", "root"], lake.adminToken);
  expect([await who(), await who("--profile", "work")]).toEqual(["admin@localhost", "fay@example.com"]);
  await cli(["profile", "use", "work"]);
  expect((await cli(["logout"])).stderr).toContain('Logged out of "work"');
  expect((await lake.admin.identity.listTokens({ principal: "fay@example.com" })).tokens).toMatchObject([
    { revokeTime: expect.anything() },
  ]);
  expect((await cli(["--format", "csv", "profile", "list"])).stdout).toBe(`name,url,current\nroot,${lake.url},false\n`);
});

test("a lake with no bootstrap token gets its first administrator from the group", async () => {
  const environment = {
    ...issuer.environment,
    LAKEHOUSE_ADMINISTRATOR_GROUP: "platform",
    LAKEHOUSE_BOOTSTRAP_TOKEN: "",
  };
  const cluster = await startCluster({ environment });
  onTestFinished(cluster.stop);
  await expect(cluster.admin.identity.getCaller()).rejects.toMatchObject({ reason: "UNAUTHENTICATED" });
  const first = createClient({
    url: cluster.url,
    token: await issuer.forge({ sub: "ops", email: "ops@example.com", groups: ["platform"] }),
  });
  await first.query("CREATE SCHEMA start");
  await expect(first.identity.updatePrincipal({ name: "ops@example.com", disabled: true })).rejects.toThrow(
    "last administrator",
  );
});
