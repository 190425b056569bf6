import { readFile } from "node:fs/promises";
import { CommandError } from "../failure.ts";

export interface Case {
  question: string;
  /** A query that answers it. */
  sql: string;
  /** The question asks for an order. */
  ordered?: boolean;
}

export async function readCases(path: string): Promise<Case[]> {
  const [{ parse }, { z }] = await Promise.all([import("yaml"), import("zod")]);
  const shape = z.array(z.strictObject({ question: z.string(), sql: z.string(), ordered: z.boolean().optional() }));
  const { data, error } = shape.min(1).safeParse(parse(await readFile(path, "utf8")));
  if (error) throw new CommandError(`${path} is no list of cases.`, z.prettifyError(error));
  return data;
}
