/** A release of the chart in a namespace of its own, on the cluster that KUBECONFIG names. */
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { promisify } from "node:util";
import { repository } from "../e2e/harness/programs.ts";
import { runLabels } from "./global-setup.ts";

const { LAKEHOUSE_TEST_IMAGE, LAKEHOUSE_TEST_VALUES } = process.env;
const image = LAKEHOUSE_TEST_IMAGE || "lakehouse:0.1.0";

export interface Pod {
  metadata: { name: string; deletionTimestamp?: string };
  status: { podIP: string; containerStatuses: { restartCount: number }[] };
}

/** Makes the namespace, under the `restricted` level. The run deletes it at its end. */
export async function createRelease() {
  const namespace = `lakehouse-test-${randomBytes(3).toString("hex")}`;

  async function run(program: string, args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(program, ["--namespace", namespace, ...args], { maxBuffer: 2 ** 26 });
    running.child.stdin?.on("error", () => {}).end(input);
    const { stdout } = await running.catch((error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)));
    return stdout;
  }

  const kubectl = (...args: string[]): Promise<string> => run("kubectl", args);
  const apply = (object: object): Promise<string> => run("kubectl", ["apply", "-f", "-"], JSON.stringify(object));
  const helm = (...args: string[]): Promise<string> => run("helm", args);

  /** Installs or upgrades, and resolves once the pods that it replaces have gone. */
  async function deploy(...values: string[]): Promise<void> {
    const [, name, tag] = /^(.*):([^:/]+)$/.exec(image) ?? [];
    await helm(
      ...["upgrade", "--install", "lakehouse", join(repository, "deploy/helm/lakehouse"), "--reuse-values"],
      ...["--wait", "--timeout", "10m", "--set-string", `image.repository=${name},image.tag=${tag}`],
      ...(LAKEHOUSE_TEST_VALUES ? ["--values", LAKEHOUSE_TEST_VALUES] : []),
      ...values.flatMap((value) => ["--set", value]),
    );
    await untilReplaced();
  }

  async function untilReplaced(): Promise<void> {
    await kubectl("rollout", "status", "deployment", "--timeout=10m");
    const leaving = (await pods()).filter(({ metadata }) => metadata.deletionTimestamp);
    for (const { metadata } of leaving) await kubectl("wait", "--for=delete", "--timeout=10m", `pod/${metadata.name}`);
  }

  /** Starts a pod that runs a module of JavaScript, with the administrator's token in its environment. */
  async function startScript(name: string, script: string, ...args: string[]): Promise<void> {
    const container = {
      name,
      image,
      command: ["node", "--input-type=module", "--eval", script, ...args],
      env: [{ name: "LAKEHOUSE_TOKEN", valueFrom: { secretKeyRef: { name: "lakehouse-keys", key: "admin-token" } } }],
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    };
    const securityContext = { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } };
    const spec = { restartPolicy: "Never", securityContext, containers: [container] };
    await apply({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec });
  }

  async function pods(component?: string): Promise<Pod[]> {
    const selector = component ? `app.kubernetes.io/component=${component}` : "app.kubernetes.io/name=lakehouse";
    return JSON.parse(await kubectl("get", "pods", "--selector", selector, "--output", "json")).items;
  }

  async function keys(): Promise<Record<string, string>> {
    return JSON.parse(await kubectl("get", "secret", "lakehouse-keys", "--output", "json")).data;
  }

  /** Each of `ports` is as kubectl takes it, and `url` leads to the first. It lasts as long as the pod that it reached. */
  async function forward(target: string, ...ports: string[]): Promise<Disposable & { url: string }> {
    const child = spawn("kubectl", ["--namespace", namespace, "port-forward", target, ...ports]);
    child.stderr.resume();
    const [said] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    const [address] = /127\.0\.0\.1:\d+/.exec(`${said}`) ?? [];
    if (!address) throw new Error(`No port could be forwarded to ${target}.`);
    return { url: `http://${address}`, [Symbol.dispose]: () => void child.kill() };
  }

  const hostOf = (service: string): string => `lakehouse-${service}.${namespace}.svc.cluster.local`;

  const labels = { ...runLabels(), "pod-security.kubernetes.io/enforce": "restricted" };
  await apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } });
  return { namespace, hostOf, kubectl, helm, deploy, untilReplaced, startScript, pods, keys, forward };
}
