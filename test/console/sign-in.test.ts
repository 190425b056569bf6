import type { Route } from "playwright-core";
import { afterAll, expect, test } from "vitest";
import { startIssuer } from "../e2e/harness/issuer.ts";
import { startLake } from "../e2e/harness/lake.ts";
import { visit } from "./browser.ts";

const issuer = await startIssuer();
const lake = await startLake({ environment: issuer.environment });
issuer.register(lake.url);
afterAll(() => lake.stop().finally(issuer.stop));

test("the printed link signs the administrator in, once, and holds no token", async () => {
  const [link = ""] = /\S+#invitation=\S+/.exec(lake.process.output()) ?? [];
  // Pasted into a tab that is open already, it changes only the fragment, which loads no page by itself.
  const { page } = await visit(lake, "/");
  await page.getByRole("heading", { name: "Sign in to Lakehouse" }).waitFor();
  await page.goto(link);
  await page.getByRole("button", { name: "admin@localhost" }).waitFor();
  expect(page.url()).not.toContain("invitation");
  expect(lake.process.output()).not.toContain(lake.adminToken);
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Lax" }]);
  expect(await page.evaluate("document.cookie + JSON.stringify(localStorage)")).not.toContain(lake.adminToken);

  const second = await visit(lake, link);
  second.expectRefusal(401);
  await second.page.getByText("That link works once").waitFor();
  await second.inspect("sign-in");
});

test("a token signs in, and still works elsewhere after signing out", async () => {
  const ana = await lake.user("ana@example.com");
  const { page, expectRefusal } = await visit(lake, "/manage");
  expectRefusal(401);
  await page.getByLabel("Or use a token").fill("a-guess");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Or use a token").fill(` ${ana.token} `);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "ana@example.com" }).click();
  expect(page.url()).toContain("/manage");

  // Nothing is asked of the API once signing out has begun, whatever the page goes on to show.
  const held = Promise.withResolvers<Route>();
  await page.route("**/auth/logout", held.resolve);
  await page.getByRole("button", { name: "Sign out" }).click();
  const logout = await held.promise;
  const late: string[] = [];
  page.on("request", (request) => late.push(request.url()));
  await page.getByRole("link", { name: "Query", exact: true }).click();
  await page.getByRole("textbox", { name: "SQL" }).waitFor();
  expect(late.filter((url) => url.includes("/v1/"))).toEqual([]);
  await logout.continue();
  await page.getByRole("heading", { name: "Sign in to Lakehouse" }).waitFor();
  expect(await page.context().cookies()).toEqual([]);
  expect((await ana.client.identity.getCaller()).principal?.name).toBe("ana@example.com");
});

test("single sign-on comes back to the page that was asked for, and signing out revokes it", async () => {
  issuer.accounts.set("bo", { email: "bo@example.com" });
  const { page } = await visit(lake, "/query#sql=SELECT+7");
  await page.getByRole("link", { name: "Continue with single sign-on" }).click();
  await page.locator("[name=login]").fill("bo");
  await page.locator("[name=password]").fill("any");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Continue" }).click();
  expect(await page.getByRole("textbox", { name: "SQL" }).innerText()).toBe("SELECT 7");

  await page.getByRole("button", { name: "bo@example.com" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in to Lakehouse" }).waitFor();
  const { tokens } = await lake.admin.identity.listTokens({ principal: "bo@example.com" });
  expect(tokens).toMatchObject([{ revokeTime: expect.anything() }]);
});

test("revoking the token ends the sign-in", async () => {
  const { secret, token } = await lake.admin.identity.createToken({});
  const { page, expectRefusal } = await visit(lake, "/query#sql=SELECT+1", secret);
  await page.getByRole("link", { name: "main", exact: true }).waitFor();
  await page.getByRole("button", { name: "Saved" }).click();
  await page.getByText("No saved queries").waitFor();
  await lake.admin.identity.revokeToken({ id: token?.id });
  expectRefusal(401);
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("heading", { name: "Sign in to Lakehouse" }).waitFor();
  expect(await page.context().cookies()).toEqual([]);
});

test("a page that came over HTTPS gets a cookie that goes nowhere else", async () => {
  const headers = { authorization: `Bearer ${lake.adminToken}`, origin: "https://lake.test" };
  const response = await fetch(`${lake.url}/auth/session`, { method: "POST", headers });
  expect(response.headers.get("set-cookie")).toContain("; Secure");
});

test("the cookie alone, which is all that another site could send, does nothing", async () => {
  const headers = { cookie: `lakehouse_session=${lake.adminToken}` };
  for (const path of ["/v1/statements", "/auth/session", "/auth/logout"]) {
    const response = await fetch(lake.url + path, { method: "POST", headers, body: '{"sql": "SELECT 1"}' });
    expect([response.status, response.headers.get("set-cookie")]).toEqual([401, null]);
  }
});

test("the page allows only its own scripts, and can't be framed", async () => {
  const { headers } = await fetch(lake.url);
  const policy = String(headers.get("content-security-policy")).split("; ");
  expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"]));
  expect(policy.join()).not.toContain("unsafe");
  expect(headers.get("referrer-policy")).toBe("no-referrer");
  expect((await fetch(`${lake.url}/assets/gone.js`)).status).toBe(404);
});

test("scripts are compressed for those who accept that", async () => {
  const [path] = /\/assets\/[^"]+\.js/.exec(await (await fetch(lake.url)).text()) ?? [];
  const get = (encoding: string) => fetch(lake.url + path, { headers: { "accept-encoding": encoding } });
  const [packed, plain] = [await get("gzip"), await get("identity")];
  expect([packed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
  for (const { headers } of [packed, plain]) expect(headers.get("cache-control")).toContain("immutable");
  expect(await packed.text()).toBe(await plain.text());
});

test("tabs are gone from the browser once someone else signs in, and after signing out", async () => {
  const cy = await lake.user("cy@example.com");
  const { page } = await visit(lake, "/query#sql=SELECT+'first'", lake.adminToken);
  const editor = page.getByRole("textbox", { name: "SQL" });
  const kept = () => page.evaluate("JSON.stringify(localStorage)");
  await editor.waitFor();
  expect(await kept()).toContain("first");

  await page.context().request.post("/auth/session", { headers: { Authorization: `Bearer ${cy.token}` } });
  await page.goto("/query#sql=SELECT+'second'");
  await editor.waitFor();
  expect(await kept()).toContain("second");
  expect(await kept()).not.toContain("first");

  await page.getByRole("button", { name: "cy@example.com" }).click();
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByRole("heading", { name: "Sign in to Lakehouse" }).waitFor();
  expect(await kept()).not.toContain("second");
});

test("a window follows a sign-in in another, rather than act under the wrong name", async () => {
  const di = await lake.user("di@example.com");
  const { page, button } = await visit(lake, "/manage/history", lake.adminToken);
  await button("admin@localhost").waitFor();
  await page.context().request.post("/auth/session", { headers: { Authorization: `Bearer ${di.token}` } });
  await (await page.context().newPage()).goto("/manage/history");
  await button("di@example.com").waitFor();
});

test("the chosen theme outlasts the page", async () => {
  const { page } = await visit(lake, "/no/such/page", lake.adminToken);
  await page.getByText("There is no such page").waitFor();
  await page.getByRole("button", { name: "Use the dark theme" }).click();
  await page.reload();
  await page.getByRole("button", { name: "Use the light theme" }).waitFor();
  expect(await page.evaluate("getComputedStyle(document.body).colorScheme")).toBe("dark");
});
