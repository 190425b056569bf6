/** What `startLake` gives on a cluster: a new release of the chart, which only its public ports reach. */
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts } from "@lakehouse/testing";
import { TestRunner } from "vitest";
import { type DevLake, type LakeOptions, publicSide } from "../e2e/harness/lake.ts";
import { createRelease } from "./release.ts";

const insides = ["process", "storage", "controlUrl", "ducklakeUrl"];

export async function installLake({ environment = {}, parent = tmpdir() }: LakeOptions): Promise<DevLake> {
  const { namespace, kubectl, deploy, forward, keys } = await createRelease();
  const [http, grpc, wire, sharing] = await freePorts(4);
  await deploy(
    "evaluation.enabled=true",
    "defaults.stopDelaySeconds=0",
    "defaults.drainSeconds=10",
    `publicUrl=http://127.0.0.1:${http}`,
    `sharingUrl=http://127.0.0.1:${sharing}`,
    ...Object.entries(environment).map(([name, value]) => `defaults.env.${name}=${value}`),
  );
  const forwards = new DisposableStack();
  forwards.use(await forward("deployment/lakehouse-gateway", `${http}:7300`, `${grpc}:7301`, `${wire}:7302`));
  const { url: sharingUrl } = forwards.use(await forward("service/lakehouse-sharing", `${sharing}:7303`));
  const folder = await realpath(await mkdtemp(join(parent, "lakehouse-e2e-")));
  const lake = {
    ...publicSide(`http://127.0.0.1:${http}`, atob(String((await keys())["admin-token"])), folder),
    sharingUrl,
    async stop() {
      forwards.dispose();
      await rm(folder, { recursive: true, force: true });
      if (!process.env.LAKEHOUSE_TEST_KEEP) await kubectl("delete", "namespace", namespace);
    },
  };
  for (const name of insides) Object.defineProperty(lake, name, { get: () => skipFor(name) });
  return lake as DevLake;
}

function skipFor(name: string): never {
  const reason = `It needs the lake's ${name}, which is not public.`;
  TestRunner.getCurrentTest()?.context.skip(reason);
  throw new Error(reason);
}
