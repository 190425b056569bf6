/** COPY as raw messages, so that the same bytes can go to a lake and to a real Postgres. */
import type pg from "pg";

export interface Copied {
  /** The command's tag, or the error's SQLSTATE. */
  ending: string;
  message?: string;
  /** The body of each CopyData that came. */
  data: Buffer[];
}

type CopyConnection = pg.Connection & { sendCopyFromChunk(chunk: Buffer): void; endCopyFrom(): void };

/** Runs a COPY. If the server asks for rows, each of `input` is one message. */
export function copy(client: pg.Client, sql: string, ...input: (string | Buffer)[]): Promise<Copied> {
  return new Promise((resolve) => {
    const copied: Copied = { ending: "", data: [] };
    const handlers = {
      submit: (connection: pg.Connection) => connection.query(sql),
      handleCopyInResponse(connection: CopyConnection) {
        for (const chunk of input) connection.sendCopyFromChunk(Buffer.from(chunk));
        connection.endCopyFrom();
      },
      handleCopyData: ({ chunk }: { chunk: Buffer }) => copied.data.push(Buffer.from(chunk)),
      handleCommandComplete: ({ text }: { text: string }) => Object.assign(copied, { ending: text }),
      handleError: ({ code = "", message }: pg.DatabaseError) => resolve({ ...copied, ending: code, message }),
      handleReadyForQuery: () => resolve(copied),
    };
    client.query(handlers);
  });
}
