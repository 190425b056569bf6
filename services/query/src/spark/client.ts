/** A client of Spark Connect. Each statement has a session of its own, so none can see another's views. */

import { addAbortListener } from "node:events";
import { type DescMessage, fromBinary, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import { Client, credentials, Metadata, type ServiceError } from "@grpc/grpc-js";
import { type PlanSchema, SparkConnectService } from "@lakehouse/proto/spark/connect/connect_pb";
import { asIs, encode, pathOf } from "@lakehouse/rpc";
import { sparkFailure } from "./failure.ts";
import type { Relation } from "./relations.ts";

export interface SparkClient {
  /** Ending the session stops whatever it still runs. An abort rejects with the signal's reason. */
  open(signal: AbortSignal): Promise<Session>;
  close(): void;
}

export interface Session extends AsyncDisposable {
  createView(name: string, input: Relation): Promise<void>;
  /** Arrow streams, in order. It fails rather than end short. */
  rows(root: Relation): AsyncIterable<Uint8Array>;
}

const { config, executePlan, releaseSession } = SparkConnectService.method;
const user = { id: "lakehouse" };
const releaseMs = 10_000;

/** Whatever the cluster's own settings are, these decide what a statement means and what it can reach. */
const sessionSettings = {
  "spark.sql.ansi.enabled": "true",
  "spark.sql.session.timeZone": "UTC",
  "spark.sql.timestampType": "TIMESTAMP_LTZ",
  "spark.sql.caseSensitive": "false",
  "spark.sql.runSQLOnFiles": "false",
  "spark.sql.variable.substitute": "false",
  "spark.sql.parser.escapedStringLiterals": "false",
  "spark.sql.parser.quotedRegexColumnNames": "false",
  "spark.sql.files.ignoreMissingFiles": "false",
  "spark.sql.files.ignoreCorruptFiles": "false",
  "spark.sql.parquet.fieldId.read.enabled": "true",
  "spark.sql.parquet.fieldId.read.ignoreMissing": "false",
  "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
  "spark.sql.datetime.java8API.enabled": "true",
  // It would take apart the IF that keeps a statement's expressions away from deleted rows.
  "spark.sql.optimizer.excludedRules": "org.apache.spark.sql.catalyst.optimizer.PushFoldableIntoBranches",
};

export function connectSpark(address: string, token: string | undefined): SparkClient {
  const { protocol, hostname, port } = new URL(address);
  const secure = protocol === "https:";
  const target = `dns:${hostname}:${port || (secure ? 443 : 80)}`;
  const client = new Client(target, secure ? credentials.createSsl() : credentials.createInsecure(), {
    "grpc.max_receive_message_length": 256 * 2 ** 20,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.enable_http_proxy": 0,
  });
  const metadata = new Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);

  /** On the wire, a call with one answer is a stream of one. */
  async function* call<In extends DescMessage, Out extends DescMessage>(
    method: Parameters<typeof pathOf>[0] & { input: In; output: Out },
    request: MessageInitShape<In>,
    signal: AbortSignal,
    runsStatement = false,
  ): AsyncGenerator<MessageShape<Out>> {
    signal.throwIfAborted();
    const stream = client.makeServerStreamRequest(pathOf(method), asIs, asIs, encode(method.input, request), metadata);
    // A failure can be announced after the end of the messages.
    const ended = new Promise<ServiceError>((resolve) => stream.on("status", resolve).on("error", () => {}));
    using _ = addAbortListener(signal, () => stream.cancel());
    try {
      for await (const bytes of stream) yield fromBinary<Out>(method.output, bytes);
    } catch (error) {
      if (!(error instanceof Error && "metadata" in error)) throw error;
    } finally {
      stream.cancel();
    }
    const status = await ended;
    signal.throwIfAborted();
    if (status.code !== 0) throw sparkFailure(status, runsStatement);
  }

  return {
    async open(signal) {
      const session = { sessionId: crypto.randomUUID(), user };
      const pairs = Object.entries(sessionSettings).map(([key, value]) => ({ key, value }));
      const [opened] = await Array.fromAsync(call(config, { ...session, operation: { set: { pairs } } }, signal));
      const execute = (plan: MessageInitShape<typeof PlanSchema>) =>
        call(executePlan, { ...session, plan, serverSessionId: opened?.serverSessionId }, signal, "root" in plan);
      return {
        async createView(name, input) {
          await Array.fromAsync(execute({ command: { createView: { name, input } } }));
        },
        async *rows(root) {
          for await (const { batch } of execute({ root })) if (batch) yield batch.data;
        },
        async [Symbol.asyncDispose]() {
          // Spark ends a session that it has not heard from by itself.
          await Array.fromAsync(call(releaseSession, session, AbortSignal.timeout(releaseMs))).catch(() => {});
        },
      };
    },
    close: () => client.close(),
  };
}
