/** A client's socket, as whole messages in and buffered bytes out. */
import { once } from "node:events";
import type { Socket } from "node:net";
import { formatBytes } from "@lakehouse/runtime/bytes";
import { protocolViolation } from "./wire-error.ts";

export interface Frame {
  type: string;
  body: Buffer;
}

/** It reads this far ahead, and so notices a client that hangs up while its statement runs. */
const aheadBytes = 2 ** 20;
const sendAtBytes = 2 ** 16;

export class Link {
  readonly #hangUp = new AbortController();
  readonly hangUp = this.#hangUp.signal;
  #socket: Socket;
  #input: Buffer[] = [];
  #inputBytes = 0;
  #output: Uint8Array[] = [];
  #outputBytes = 0;
  #wake: (() => void) | undefined;

  constructor(socket: Socket) {
    this.#socket = this.#listenTo(socket);
  }

  #listenTo(socket: Socket): Socket {
    socket.on("data", (chunk: Buffer) => {
      this.#input.push(chunk);
      this.#inputBytes += chunk.length;
      if (this.#inputBytes > aheadBytes) socket.pause();
      this.#wake?.();
    });
    socket.on("error", () => socket.destroy());
    return socket.on("close", () => {
      this.#hangUp.abort();
      this.#wake?.();
    });
  }

  /** Goes on over TLS. Bytes that came before it must not pass for protected ones. */
  secure(wrap: (socket: Socket) => Socket): void {
    if (this.#inputBytes > 0) throw protocolViolation("Bytes came before TLS had begun.");
    this.#socket.write("S");
    this.#socket = this.#listenTo(wrap(this.#socket.removeAllListeners("data")));
  }

  /** The first message of a connection has no type. Fails once the client has gone. */
  async read(maxBytes: number, typed = true): Promise<Frame> {
    const head = await this.#take(typed ? 5 : 4);
    const length = head.readInt32BE(head.length - 4) - 4;
    if (length < 0 || length > maxBytes) {
      throw protocolViolation(`A message's length is wrong, or past the limit of ${formatBytes(maxBytes)}.`);
    }
    return { type: head.toString("latin1", 0, head.length - 4), body: await this.#take(length) };
  }

  /** Whether these bytes are the next, and have already come. */
  holds(bytes: Buffer): boolean {
    return this.#input[0]?.subarray(0, bytes.length).equals(bytes) ?? false;
  }

  async #take(length: number): Promise<Buffer> {
    while (this.#inputBytes < length) {
      await this.flush();
      this.hangUp.throwIfAborted();
      this.#socket.resume();
      if (this.#inputBytes < length)
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
    const [first = Buffer.alloc(0)] = this.#input;
    if (first.length < length) this.#input = [Buffer.concat(this.#input)];
    const bytes = this.#input.shift() ?? first;
    if (bytes.length > length) this.#input.unshift(bytes.subarray(length));
    this.#inputBytes -= length;
    return bytes.subarray(0, length);
  }

  /** It is sent at the latest when the link next waits for the client. */
  write(...messages: Uint8Array[]): void {
    this.#output.push(...messages);
    for (const { length } of messages) this.#outputBytes += length;
  }

  /** Waits while the client is behind. */
  async pace(): Promise<void> {
    if (this.#outputBytes >= sendAtBytes) await this.flush();
  }

  async flush(): Promise<void> {
    const bytes = Buffer.concat(this.#output.splice(0));
    this.#outputBytes = 0;
    if (bytes.length > 0 && !this.#socket.write(bytes)) await once(this.#socket, "drain", { signal: this.hangUp });
  }

  /** Sends what is left, to a client that takes it within a second. */
  end(): void {
    const socket = this.#socket;
    socket.end(Buffer.concat(this.#output.splice(0)), () => socket.destroy());
    setTimeout(() => socket.destroy(), 1000).unref();
  }
}
