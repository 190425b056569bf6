/** A real Spark Connect server on loopback, with one thread for tasks. */
import { mkdtemp, rm } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePorts, startProgram } from "@lakehouse/testing";
import { repository, type Variables } from "../e2e/harness/programs.ts";

export interface SparkServer {
  /** For a lake that is to use it. */
  environment: Variables;
  stop(): Promise<void>;
}

const installed = join(repository, ".tools/spark");
const home = join(installed, "python/pyspark");

/** Its own settings are the loosest that Spark has, so that the tests show what Lakehouse does by itself. */
export async function startSpark(storage: Variables): Promise<SparkServer> {
  const dir = await mkdtemp(join(tmpdir(), "lakehouse-spark-"));
  const [[port], token] = [await freePorts(1), crypto.randomUUID()];
  const settings = {
    "ui.enabled": false,
    "driver.host": "127.0.0.1",
    "local.dir": dir,
    "connect.grpc.binding.address": "127.0.0.1",
    "connect.grpc.binding.port": port,
    "sql.shuffle.partitions": 2,
    "sql.session.timeZone": "Asia/Kathmandu",
    "sql.ansi.enabled": false,
    "sql.files.ignoreMissingFiles": true,
    "hadoop.fs.s3a.endpoint": storage.LAKEHOUSE_S3_ENDPOINT,
    "hadoop.fs.s3a.endpoint.region": storage.LAKEHOUSE_S3_REGION,
    "hadoop.fs.s3a.path.style.access": true,
    "hadoop.fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
    "hadoop.fs.s3a.access.key": storage.LAKEHOUSE_S3_ACCESS_KEY_ID,
    "hadoop.fs.s3a.secret.key": storage.LAKEHOUSE_S3_SECRET_ACCESS_KEY,
  };
  const stop = await startProgram({
    command: [
      join(home, "bin/spark-submit"),
      ...["--master", "local[1]", "--driver-memory", "1g", "--driver-class-path", join(installed, "s3/*")],
      // The suite is over before the optimising compiler would pay.
      ...["--driver-java-options", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m"],
      ...["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"],
      ...Object.entries(settings).flatMap(([key, value]) => ["--conf", `spark.${key}=${value}`]),
      "spark-internal",
    ],
    dir,
    stopSignal: "KILL",
    env: {
      SPARK_HOME: home,
      SPARK_CONNECT_AUTHENTICATE_TOKEN: token,
      SPARK_LOCAL_IP: "127.0.0.1",
      AWS_EC2_METADATA_DISABLED: "true",
      LC_ALL: "C.UTF-8",
    },
    ready: () =>
      new Promise((resolve, reject) => {
        const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy()))).on("error", reject);
      }),
  });
  return {
    environment: { LAKEHOUSE_SPARK_URL: `http://127.0.0.1:${port}`, LAKEHOUSE_SPARK_TOKEN: token },
    stop: () => stop().then(() => rm(dir, { recursive: true, force: true })),
  };
}
