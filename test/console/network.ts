/** Faults of the network between a page and its lake. */
import type { Page, Route } from "playwright-core";

/** Holds back the next request to such a URL. Once it has come, the promise gives a function that lets it go on. */
export async function holdRequest(page: Page, url: RegExp): Promise<{ held: Promise<() => Promise<void>> }> {
  const { promise, resolve } = Promise.withResolvers<Route>();
  await page.route(url, resolve, { times: 1 });
  return { held: promise.then((route) => () => route.continue()) };
}

/** The next POST to a URL that fits the pattern reaches the lake, and its answer is lost. `*` stands for any text. */
export async function loseAnswer(page: Page, urlPattern: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  let lost = false;
  session.on("Fetch.requestPaused", ({ requestId, request }) => {
    const loses = !lost && request.method === "POST";
    lost ||= loses;
    const sent = loses
      ? session.send("Fetch.failRequest", { requestId, errorReason: "ConnectionReset" })
      : session.send("Fetch.continueRequest", { requestId });
    // The page may have closed meanwhile.
    sent.catch(() => {});
  });
  await session.send("Fetch.enable", { patterns: [{ urlPattern, requestStage: "Response" }] });
}
