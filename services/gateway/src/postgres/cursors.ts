/** SQL's cursors. Each is a result that is already complete, and that is read once, forwards. */
import type { Cursor as Tokens } from "@lakehouse/sql";
import type { WireColumn } from "./backend.ts";
import { takeName, takeQuery } from "./literals.ts";
import type { Rows } from "./rows.ts";
import { WireError } from "./wire-error.ts";

export interface Declare {
  kind: "declare";
  name: string;
  query: string;
  binary: boolean;
  hold: boolean;
}

export interface Fetch {
  kind: "fetch";
  verb: "FETCH" | "MOVE";
  name: string;
  /** `forward` takes `count` rows. The others take the one row at that distance from the start, or from here. */
  way: "forward" | "absolute" | "relative";
  count: number;
}

interface Open extends Pick<Declare, "binary" | "hold"> {
  columns: WireColumn[];
  rows: Rows;
  /** The number of the row that it stands on, from 1. */
  position: number;
  ended?: boolean;
  /** The transaction that declared it has committed. */
  kept?: boolean;
  /** How many of that transaction's savepoints are older. */
  depth: number;
}

const maxCursors = 64;

export function takeDeclare(tokens: Tokens): Declare {
  const name = takeName(tokens);
  let binary = false;
  while (!tokens.accept("cursor")) {
    binary ||= tokens.sees("binary");
    tokens.expect("cursor", "binary", "insensitive", "asensitive", "no scroll", "scroll");
  }
  const hold = tokens.accept("with hold");
  tokens.expect("for", "without hold for");
  return { kind: "declare", name, binary, hold, query: takeQuery(tokens) };
}

export function takeFetch(tokens: Tokens, verb: Fetch["verb"]): Fetch {
  const [way, count] = tokens.peek(1) ? takeDirection(tokens) : (["forward", 1] as const);
  tokens.accept("from", "in");
  return { kind: "fetch", verb, way, count, name: takeName(tokens) };
}

function takeDirection(tokens: Tokens): [Fetch["way"], number] {
  if (tokens.accept("next")) return ["forward", 1];
  if (tokens.accept("prior")) return ["forward", -1];
  if (tokens.accept("first")) return ["absolute", 1];
  if (tokens.accept("last")) return ["absolute", -1];
  const way = (["absolute", "relative"] as const).find((each) => tokens.accept(each)) ?? "forward";
  const sign = (tokens.accept("backward") ? -1 : 1) * (tokens.accept("forward -", "-") ? -1 : 1);
  tokens.accept("forward +", "forward", "+");
  if (way === "forward" && tokens.accept("all")) return [way, sign * Number.POSITIVE_INFINITY];
  const count = /^\d+$/.exec(tokens.peek()?.value ?? "");
  if (!count && way !== "forward") throw tokens.unexpected("a whole number");
  if (count) tokens.index++;
  return [way, sign * Number(count ?? 1)];
}

export class Cursors {
  readonly #open = new Map<string, Open>();

  find(name: string): Pick<Open, "columns" | "binary"> | undefined {
    return this.#open.get(name);
  }

  async declare(
    { name, binary, hold }: Declare,
    depth: number,
    run: () => Promise<Pick<Open, "columns" | "rows">>,
  ): Promise<void> {
    if (this.#open.has(name)) throw new WireError("42P03", `The cursor "${name}" is already open.`);
    if (this.#open.size >= maxCursors)
      throw new WireError("54000", `A connection keeps at most ${maxCursors} cursors.`);
    this.#open.set(name, { ...(await run()), binary, hold, depth, position: 0 });
  }

  /** The rows that a FETCH takes, as the cursor passes them, with their number. */
  async *fetch({ name, way, count, verb }: Fetch): AsyncIterable<{ chunk: Buffer; count: number }> {
    const cursor = this.#named(name);
    const { position, ended } = cursor;
    const distance = way === "absolute" ? count - position : count;
    const isOnRow = position > 0 && !ended;
    const goesBack = way === "absolute" && ended && distance === 0;
    if (distance < 0 || goesBack || (distance === 0 && isOnRow && verb === "FETCH")) {
      throw new WireError("55000", "A cursor can only move forward.", "Declare it again to read from the start.");
    }
    if (distance === 0) return yield { chunk: Buffer.alloc(0), count: Number(isOnRow) };
    if (way !== "forward") for await (const _ of advance(cursor, distance - 1));
    yield* advance(cursor, way === "forward" ? distance : 1);
  }

  /** With no name, all of them. */
  close(name?: string): void {
    for (const each of name === undefined ? this.#open.keys() : [name]) {
      this.#named(each).rows.close();
      this.#open.delete(each);
    }
  }

  /** Only a cursor WITH HOLD outlasts its transaction, and only if that commits. */
  endTransaction(committed: boolean): void {
    for (const [name, cursor] of this.#open) {
      cursor.kept ||= cursor.hold && committed;
      if (!cursor.kept) this.close(name);
    }
  }

  /** `depth` savepoints remain. A cursor that is younger than the last may hold rows that have been taken back. */
  rollBackTo(depth: number): void {
    for (const [name, cursor] of this.#open) if (!cursor.kept && cursor.depth >= depth) this.close(name);
  }

  releaseTo(depth: number): void {
    for (const cursor of this.#open.values()) cursor.depth = Math.min(cursor.depth, depth);
  }

  #named(name: string): Open {
    const cursor = this.#open.get(name);
    if (!cursor) throw new WireError("34000", `There is no cursor "${name}".`);
    return cursor;
  }
}

async function* advance(cursor: Open, wanted: number): AsyncIterable<{ chunk: Buffer; count: number }> {
  for (let left = wanted; left > 0 && !cursor.ended; ) {
    cursor.ended = !(await cursor.rows.hasMore());
    const taken = cursor.rows.take(left);
    left -= taken.count;
    cursor.position += cursor.ended ? 1 : taken.count;
    yield taken;
  }
}
