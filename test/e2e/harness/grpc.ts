/** A client made from grpc-js and the public protos alone, as a user would make one. */
import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  fromJson,
  type JsonValue,
  type MessageInitShape,
  type MessageShape,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { anyUnpack, ListValueSchema, ValueSchema } from "@bufbuild/protobuf/wkt";
import { Client, credentials, Metadata, type ServiceError } from "@grpc/grpc-js";
import { StatusSchema } from "@lakehouse/proto/google/rpc/status_pb";
import { ErrorSchema } from "@lakehouse/proto/lakehouse/v1/error_pb";
import { type ExecuteStatementRequest, StatementService } from "@lakehouse/proto/lakehouse/v1/statements_pb";

type Method<In extends DescMessage, Out extends DescMessage> = DescMethod & { input: In; output: Out };

interface QueryOptions extends Partial<Omit<ExecuteStatementRequest, "sql" | "parameters" | `$${string}`>> {
  parameters?: JsonValue;
  signal?: AbortSignal;
}

export type GrpcClient = ReturnType<typeof connectGrpc>;

/** A failure is grpc-js's error with the `reason`, `message` and `hint` of its detail. */
export function connectGrpc(address: string, token: string, authority?: Buffer, idempotencyKey?: string) {
  const options = { "grpc.max_receive_message_length": -1, "grpc.enable_http_proxy": 0 };
  const client = new Client(
    address,
    authority ? credentials.createSsl(authority) : credentials.createInsecure(),
    options,
  );
  const metadata = new Metadata();
  metadata.set("authorization", `Bearer ${token}`);
  if (idempotencyKey) metadata.set("idempotency-key", idempotencyKey);

  function open<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    ...requests: MessageInitShape<In>[]
  ) {
    const answers = client.makeBidiStreamRequest(
      `/${method.parent.typeName}/${method.name}`,
      (init: MessageInitShape<In>) => Buffer.from(toBinary<In>(method.input, create<In>(method.input, init))),
      (bytes) => fromBinary(method.output, bytes),
      metadata,
    );
    for (const request of requests) answers.write(request);
    answers.end();
    return answers.on("close", () => answers.cancel()).on("error", () => {});
  }

  /** Every answer of a unary or a server-streaming method. */
  async function stream<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: MessageInitShape<In>,
    signal?: AbortSignal,
  ): Promise<MessageShape<Out>[]> {
    const answers = open(method, request);
    signal?.addEventListener("abort", () => answers.cancel());
    return answers.toArray().catch((error) => Promise.reject(withDetail(error)));
  }

  async function call<In extends DescMessage, Out extends DescMessage>(
    method: Method<In, Out>,
    request: MessageInitShape<In>,
    signal?: AbortSignal,
  ): Promise<MessageShape<Out>> {
    return (await stream(method, request, signal))[0] as MessageShape<Out>;
  }

  /** The first answer of a method of any kind. It then hangs up. */
  async function first(method: DescMethod, requests: object[]) {
    try {
      for await (const answer of open(method, ...requests)) return answer;
    } catch (error) {
      throw withDetail(error as ServiceError);
    }
  }

  /** Answers in the form that REST does. */
  async function query(sql: string, { signal, parameters, ...rest }: QueryOptions = {}) {
    const request = { sql, ...rest, parameters: parameters ? fromJson(ValueSchema, parameters) : undefined };
    const answer = await call(StatementService.method.executeStatement, request, signal);
    return {
      ...answer,
      columns: answer.columns.map(({ name, type }) => ({ name, type })),
      rows: answer.rows.map((row) => toJson(ListValueSchema, row) as JsonValue[]),
      rowsAffected: Number(answer.rowsAffected),
      snapshotId: Number(answer.snapshotId),
    };
  }

  return { call, first, open, stream, query, close: () => client.close() };
}

function withDetail(error: ServiceError): ServiceError {
  const [bytes] = error.metadata?.get("grpc-status-details-bin") ?? [];
  const [packed] = Buffer.isBuffer(bytes) ? fromBinary(StatusSchema, bytes).details : [];
  const detail = packed && anyUnpack(packed, ErrorSchema);
  return Object.assign(error, detail && { reason: detail.reason, message: detail.message, hint: detail.hint });
}
