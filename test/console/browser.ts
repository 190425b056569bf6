/** Real Chromium for the console's tests. LAKEHOUSE_TEST_SCREENSHOTS=FOLDER keeps a picture of each inspected screen. */
import { join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { repository } from "../e2e/harness/programs.ts";
import { movesOn } from "./moves.ts";

export interface Visit extends ReturnType<typeof movesOn> {
  page: Page;
  /** Waits until nothing is loading, and fails on any serious finding by axe, in the light theme or the dark. */
  inspect(name: string): Promise<void>;
  /** Chromium logs each refused request as an error. This excuses one with that status, which must then come. */
  expectRefusal(status: number): void;
  /** Excuses, from now on, the requests that the test cuts off. */
  expectOutage(): void;
}

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

const launch = () =>
  chromium.launch({
    executablePath: join(repository, ".tools/bin/chromium"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

/** Opens a page in a new profile, signed in if given a token. The test fails if the console logs an error. */
export async function visit(lake: { url: string }, path: string, token?: string): Promise<Visit> {
  launched ??= launch();
  const context = await (await launched).newContext({
    baseURL: lake.url,
    viewport: { width: 1366, height: 768 },
    locale: "en-US",
    timezoneId: "UTC",
    reducedMotion: "reduce",
  });
  context.setDefaultTimeout(30_000);
  if (token) await context.request.post("/auth/session", { headers: { Authorization: `Bearer ${token}` } });
  const page = await context.newPage();

  const [errors, excused]: string[][] = [[], []];
  let outage = false;
  page.on("pageerror", (error) => errors.push(String(error.stack)));
  page.on("console", (message) => {
    if (message.type() !== "error" || !page.url().startsWith(lake.url)) return;
    if (outage && message.text().includes("net::ERR_")) return;
    errors.push(/^Failed to load resource: .* (status of \d+)/.exec(message.text())?.[1] ?? message.text());
  });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await photograph(page, `failed ${task.name}`);
    await context.close();
    expect(errors.sort(), "the errors in the browser's console").toEqual(excused.sort());
  });

  await page.goto(path);
  return {
    ...movesOn(page),
    page,
    inspect: (name) => inspect(page, name),
    expectRefusal: (status) => void excused.push(`status of ${status}`),
    expectOutage() {
      outage = true;
    },
  };
}

async function photograph(page: Page, name: string): Promise<void> {
  const folder = process.env.LAKEHOUSE_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name.replaceAll(/\W+/g, "-")}.png`) });
}

async function inspect(page: Page, name: string): Promise<void> {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  // Only colours differ between the themes.
  const rulesFor = { dark: { runOnly: ["color-contrast"] }, light: {} };
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    await photograph(page, `${name} ${colorScheme}`);
    const options = JSON.stringify({ resultTypes: ["violations"], ...rulesFor[colorScheme] });
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`);
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
    expect(findings, `axe on "${name}", ${colorScheme}`).toEqual([]);
  }
}

/** The cells in view of a row of the grid, counting from 1, once it is there. */
export async function gridRow(page: Page, row: number): Promise<string[]> {
  const cells = page.locator(`[aria-rowindex="${row + 1}"]`).getByRole("gridcell");
  await cells.first().waitFor();
  return cells.allInnerTexts();
}
