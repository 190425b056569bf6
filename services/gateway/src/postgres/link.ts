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
  readonly #interrupted = new AbortController();
  /** Aborts on a hang-up, and on `interrupt`. Nothing more is read then. */
  readonly over = AbortSignal.any([this.hangUp, this.#interrupted.signal]);
  #waitingSince: number | undefined;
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

  /** How long it has been waiting for the client's next bytes, if it is. */
  get waitingMs(): number | undefined {
    return this.#waitingSince && Math.round(performance.now() - this.#waitingSince);
  }

  /** Fails whatever waits for the client, now or later. Bytes can still be sent by `end`. */
  interrupt(reason: Error): void {
    this.#interrupted.abort(reason);
    this.#wake?.();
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

  /** Waits for the next message, and leaves it unread. */
  async nextType(): Promise<string> {
    await this.#await(1);
    return this.#input[0]?.toString("latin1", 0, 1) ?? "";
  }

  async #await(length: number): Promise<void> {
    this.#interrupted.signal.throwIfAborted();
    while (this.#inputBytes < length) {
      this.#waitingSince = performance.now();
      await this.flush();
      this.over.throwIfAborted();
      this.#socket.resume();
      if (this.#inputBytes < length)
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
    this.#waitingSince = undefined;
  }

  async #take(length: number): Promise<Buffer> {
    await this.#await(length);
    let count = 0;
    let size = 0;
    while (size < length) size += (this.#input[count++] as Buffer).length;
    const parts = this.#input.splice(0, count);
    const last = parts.at(-1);
    if (last && size > length) this.#input.unshift(last.subarray(length - size));
    this.#inputBytes -= length;
    return last && count === 1 ? last.subarray(0, length) : Buffer.concat(parts, length);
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
    const parts = this.#output.splice(0);
    const bytes = (parts.length === 1 && parts[0]) || Buffer.concat(parts);
    this.#outputBytes = 0;
    if (bytes.length > 0 && !this.#socket.write(bytes)) await once(this.#socket, "drain", { signal: this.over });
  }

  /** As `flush`, and then the buffers that were written may be filled again. */
  async release(): Promise<void> {
    await this.flush();
    while (this.#socket.writableLength > 0) {
      this.over.throwIfAborted();
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        this.#socket.write("", () => resolve());
      });
    }
  }

  /** Sends what is left, to a client that takes it within a second. */
  end(): void {
    const socket = this.#socket;
    socket.end(Buffer.concat(this.#output.splice(0)), () => socket.destroy());
    setTimeout(() => socket.destroy(), 1000).unref();
  }
}
