/** What both ends of a connection share. grpc-js sees only bytes: messages are coded here. */
import type { Writable } from "node:stream";
import { create, type DescMessage, type DescMethod, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import type { ChannelOptions } from "@grpc/grpc-js";
import { LakehouseError } from "@lakehouse/runtime/errors";

export const maxMessageBytes = 80 * 2 ** 20;

export const transportOptions: ChannelOptions = {
  "grpc.max_send_message_length": maxMessageBytes,
  "grpc.max_receive_message_length": maxMessageBytes,
  "grpc-node.flow_control_window": 4 * 2 ** 20,
};

/**
 * Node ends a request stream before it cancels it, so a truncated upload would look complete. Our clients therefore
 * announce, in metadata, that they will send this last message. It is not valid protobuf.
 */
export const endMark = { key: "lakehouse-end-mark", message: Buffer.of(0) };

export const asIs = (bytes: Buffer): Buffer => bytes;

export const pathOf = (method: DescMethod): string => `/${method.parent.typeName}/${method.name}`;

/** Bytes are taken for a message that is already encoded. */
export function encode(schema: DescMessage, message: MessageInitShape<DescMessage> | Uint8Array): Buffer {
  const bytes = message instanceof Uint8Array ? message : toBinary(schema, create(schema, message));
  if (bytes.length > maxMessageBytes) throw new LakehouseError("REQUEST_TOO_LARGE", "A message is larger than 80 MiB.");
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Resolves once the transport has taken the message, or the call has ended, after which `write` never calls back. */
export function send(stream: Writable, message: Buffer, ended: AbortSignal): Promise<void> {
  if (ended.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const done = () => {
      ended.removeEventListener("abort", done);
      resolve();
    };
    ended.addEventListener("abort", done);
    stream.write(message, done);
  });
}
