/** Deletes the namespaces that a run has made, however its tests have ended. */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";

const label = "lakehouse-test-run";

export const runLabels = () => ({ [label]: process.env.LAKEHOUSE_TEST_RUN });

export function setup(): () => void {
  if (!process.env.KUBECONFIG) throw new Error("Set KUBECONFIG to a cluster in which tests may make namespaces.");
  process.env.LAKEHOUSE_TEST_RUN = randomUUID();
  const selector = `--selector=${label}=${process.env.LAKEHOUSE_TEST_RUN}`;
  const action = process.env.LAKEHOUSE_TEST_KEEP ? ["get"] : ["delete", "--wait=false"];
  return () => void execFileSync("kubectl", [...action, "namespaces", selector], { stdio: "inherit" });
}
