/** One Python process, with pyiceberg's catalog and deltalake's storage options at hand. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

export interface Python {
  /** Runs statements, and gives what they left in `result`. What JSON can't hold comes as text. */
  run(code: string): Promise<unknown>;
  stop(): void;
}

const python = join(import.meta.dirname, "../../../.tools/python/bin/python");

const loop = `
import json, os, sys, traceback
import pyarrow as pa
from pyiceberg.catalog.rest import RestCatalog
storage = {name: value for name, value in os.environ.items() if name.startswith("AWS_") and "METADATA" not in name}
catalog = RestCatalog("tests", **{
    "uri": sys.argv[1], "s3.endpoint": storage["AWS_ENDPOINT_URL"], "s3.region": "us-east-1", "s3.resolve-region": "false",
    "s3.access-key-id": storage["AWS_ACCESS_KEY_ID"], "s3.secret-access-key": storage["AWS_SECRET_ACCESS_KEY"]})
for line in sys.stdin:
    result = None
    try:
        exec(json.loads(line))
        print(json.dumps({"result": result}, default=str), flush=True)
    except Exception:
        print(json.dumps({"error": traceback.format_exc()}), flush=True)
`;

export function startPython(catalog: string, bucket: Record<string, string>): Python {
  const env = {
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ALLOW_HTTP: "true",
    AWS_REGION: "us-east-1",
    AWS_ENDPOINT_URL: bucket.LAKEHOUSE_S3_ENDPOINT,
    AWS_ACCESS_KEY_ID: bucket.LAKEHOUSE_S3_ACCESS_KEY_ID,
    AWS_SECRET_ACCESS_KEY: bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
  };
  const child = spawn(python, ["-W", "ignore", "-c", loop, catalog], { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(code) {
      const indent = /^\n( *)/.exec(code)?.[1] ?? "";
      child.stdin.write(`${JSON.stringify(code.replaceAll(`\n${indent}`, "\n"))}\n`);
      const { result, error } = JSON.parse((await lines.next()).value ?? '{"error": "Python has ended."}');
      if (error) throw new Error(error);
      return result;
    },
    stop: () => void child.kill("SIGKILL"),
  };
}
