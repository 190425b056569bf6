/**
 * Follows the frames of a Zstandard stream (RFC 8878) by their headers. Neither Node's decoder nor DuckDB's notices a
 * stream that ends within a frame, and Node's drops what follows a frame's end in the same chunk.
 */

/** What lies ahead: a header that decides what comes next, or bytes to pass over. */
type Part = { read: number } | { pass: number };

const frameMagic = 0xfd2fb528;
const skippableMagic = 0x184d2a5;

/** Gives the same bytes, with no chunk reaching across the end of a frame. Throws unless the last frame is whole. */
export async function* zstdFrames(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let frame: Generator<Part, void, Buffer> | undefined;
  let part: Part = { pass: 0 };
  let left = 0;
  let header = Buffer.alloc(0);
  for await (const chunk of chunks) {
    let start = 0;
    for (let at = 0; at < chunk.length; ) {
      frame ??= frameParts();
      const taken = chunk.subarray(at, at + left);
      if ("read" in part) header = Buffer.concat([header, taken]);
      at += taken.length;
      left -= taken.length;
      while (frame && left === 0) {
        const next = frame.next(header);
        header = Buffer.alloc(0);
        if (next.done) {
          frame = undefined;
          yield chunk.subarray(start, at);
          start = at;
        } else {
          part = next.value;
          left = "read" in part ? part.read : part.pass;
        }
      }
    }
    if (start < chunk.length) yield chunk.subarray(start);
  }
  if (frame) throw new Error("The Zstandard stream ends within a frame.");
}

function* frameParts(): Generator<Part, void, Buffer> {
  const magic = (yield { read: 4 }).readUInt32LE();
  if (magic >>> 4 === skippableMagic) {
    yield { pass: (yield { read: 4 }).readUInt32LE() };
    return;
  }
  if (magic !== frameMagic) throw new Error("The bytes are no Zstandard frame.");

  const descriptor = (yield { read: 1 }).readUInt8();
  const isSingleSegment = (descriptor & 0x20) !== 0;
  const windowSize = isSingleSegment ? 0 : 1;
  const dictionarySize = [0, 1, 2, 4][descriptor & 3] as number;
  const contentSize = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6] as number;
  yield { pass: windowSize + dictionarySize + contentSize };

  for (let isLast = false; !isLast; ) {
    const block = (yield { read: 3 }).readUIntLE(0, 3);
    const isOneByteRepeated = ((block >> 1) & 3) === 1;
    isLast = (block & 1) === 1;
    yield { pass: isOneByteRepeated ? 1 : block >> 3 };
  }
  const hasChecksum = (descriptor & 4) !== 0;
  if (hasChecksum) yield { pass: 4 };
}
