/** `helm test`: every pod reaches all that it works with, and a statement goes the whole way. It changes nothing. */
import { lookup } from "node:dns/promises";
import { setTimeout as sleep } from "node:timers/promises";

const { PODS, LAKEHOUSE_URL, LAKEHOUSE_TOKEN, SHARING_URL } = process.env;

/** Pods that have just started or stopped take a moment to show in DNS. */
async function check(what, work) {
  for (const deadline = Date.now() + 60_000; ; await sleep(2000)) {
    const problem = await work().catch((error) => `${error.cause ?? error}`);
    if (!problem) return console.log(`ok: ${what}`);
    if (Date.now() < deadline) continue;
    process.exitCode = 1;
    return console.log(`FAILED: ${what}: ${problem}`);
  }
}

const ask = (url, options) => fetch(url, { ...options, signal: AbortSignal.timeout(30_000) });

async function podsAreWell(host) {
  for (const { address, family } of await lookup(host, { all: true })) {
    const { status, down } = await (await ask(`http://${family === 6 ? `[${address}]` : address}:9464/readyz`)).json();
    if (status !== "ok") return `${address} is ${status}. ${down?.length ? `It can't reach: ${down}.` : ""}`;
  }
}

async function refusesStrangers(url, options) {
  const { status } = await ask(url, options);
  return status !== 401 && `it answered ${status}`;
}

const statement = (token) => ({
  method: "POST",
  headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
  body: JSON.stringify({ sql: "SELECT 42 AS answer", useCache: false }),
});

await Promise.all([
  ...PODS.split(",").map((host) => check(host.split(".")[0], () => podsAreWell(host))),
  check("the gateway refuses a stranger", () => refusesStrangers(`${LAKEHOUSE_URL}/v1/statements`, statement("none"))),
  SHARING_URL && check("sharing refuses a stranger", () => refusesStrangers(`${SHARING_URL}/delta-sharing/shares`)),
  LAKEHOUSE_TOKEN &&
    check("a statement runs", async () => {
      const { rows, error } = await (await ask(`${LAKEHOUSE_URL}/v1/statements`, statement(LAKEHOUSE_TOKEN))).json();
      return rows?.[0]?.[0] !== 42 && (error?.message ?? "the answer is wrong");
    }),
]);
