/** Apache Iceberg's REST catalog on a test's bucket, and a front for it that asks for credentials and can break. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { freePorts, type Server, startProgram } from "@lakehouse/testing";

const jars = join(import.meta.dirname, "../../../.tools/iceberg/*");

export async function startIceberg(dir: string, bucket: Record<string, string>): Promise<Server> {
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const properties = {
    uri: `jdbc:sqlite:${dir}/catalog.db`,
    "jdbc.schema-version": "V1",
    clients: 1,
    warehouse: `s3://${bucket.LAKE_BUCKET}/warehouse`,
    "io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
    "s3.endpoint": bucket.LAKEHOUSE_S3_ENDPOINT,
    "s3.path-style-access": true,
    "s3.access-key-id": bucket.LAKEHOUSE_S3_ACCESS_KEY_ID,
    "s3.secret-access-key": bucket.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
    "client.region": "us-east-1",
  };
  const java = ["java", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-cp", jars, join(import.meta.dirname, "Catalog.java")];
  const stop = await startProgram({
    command: [...java, String(port), ...Object.entries(properties).map((pair) => pair.join("="))],
    dir,
    stopSignal: "KILL",
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    ready: async () => (await fetch(`${url}/v1/config`)).ok,
  });
  return { url, stop };
}

export interface Front extends Server {
  /** The bearer token that it takes, and that it gives to the client `lakehouse` with the secret `sesame`. */
  token: string;
  fault?: "down" | "refuse commits" | "lose replies to commits";
  requests: number;
}

export async function startFront(catalog: string): Promise<Front> {
  const server = createServer(async (request, response) => {
    const { url = "", method, headers } = request;
    const body = await buffer(request);
    const answer = (status: number, text = "{}"): void => void response.writeHead(status).end(text);
    const isCommit = method === "POST" && /\/tables\/[^/]+$/.test(url);
    front.requests++;
    if (front.fault === "down") return answer(503);
    if (url === "/v1/oauth/tokens") {
      const form = new URLSearchParams(body.toString());
      const known = form.get("client_id") === "lakehouse" && form.get("client_secret") === "sesame";
      return known ? answer(200, JSON.stringify({ access_token: front.token, expires_in: 3600 })) : answer(401);
    }
    if (headers.authorization !== `Bearer ${front.token}`) return answer(401);
    if (isCommit && front.fault === "refuse commits") return answer(403);
    const passed = await fetch(catalog + url, {
      method,
      ...(method === "POST" && { body, headers: { "content-type": "application/json" } }),
    });
    if (isCommit && front.fault === "lose replies to commits") response.destroy();
    else answer(passed.status, await passed.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const front: Front = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token: "first",
    requests: 0,
    stop: async () => server.close().closeAllConnections(),
  };
  return front;
}
