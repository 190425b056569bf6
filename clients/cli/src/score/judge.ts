import { LakehouseClientError } from "@lakehouse/client";
import type { Context } from "../context.ts";
import { CommandError } from "../failure.ts";
import type { Case } from "./cases.ts";
import { sameAnswer } from "./same-answer.ts";

interface Judgement {
  verdict: "right" | "wrong" | "failed" | "no draft";
  /** The draft, or why there is none. */
  detail: string;
}

const draftTimeMs = 60_000;

/** It throws where the fault is the endpoint's or the case's, since a score would then mislead. */
export async function judge({ lake, project }: Context, { question, sql, ordered = false }: Case): Promise<Judgement> {
  const right = await lake.query(sql, { project }).catch((error) => {
    if (error.reason !== "TABLE_NOT_FOUND") throw error;
    throw new CommandError(
      error.message,
      "The built-in cases need a lake that was started with `lakehouse dev --demo`.",
    );
  });
  if (right.truncated) throw new CommandError(`The answer to "${question}" has too many rows to compare.`);

  const draft = await lake.questions.draftQuery({ question, project }).catch((error: LakehouseClientError) => {
    if (error.reason === "DRAFT_REFUSED" || error.reason === "MODEL_TIME_LIMIT") return error;
    throw error;
  });
  if (draft instanceof Error) return { verdict: "no draft", detail: draft.message };
  try {
    const { rows, truncated } = await lake.query(draft.sql, { project, question, timeoutMs: draftTimeMs });
    return { verdict: !truncated && sameAnswer(right.rows, rows, ordered) ? "right" : "wrong", detail: draft.sql };
  } catch (error) {
    if (!(error instanceof LakehouseClientError) || error.code === "UNAVAILABLE") throw error;
    return { verdict: "failed", detail: `${draft.sql} -- ${error.message}` };
  }
}
