/** The conversation with the model: one draft, and one attempt at repair. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Column } from "@lakehouse/sql";
import { isRefusal } from "../../core/guard/view.ts";
import { askingAgain, sqlIn } from "./prompt.ts";
import type { Reply, Turn } from "./protocols.ts";

interface Checked {
  sql: string;
  columns: Column[];
}

interface Parties {
  reply(turns: Turn[]): Promise<Reply>;
  check(sql: string): Promise<Checked>;
}

type Attempt = Checked | { said: string; problem: string };

export async function draft(prompt: string, parties: Parties): Promise<Checked & { repaired: boolean }> {
  const asked: Turn = { role: "user", content: prompt };
  const first = await attempt([asked], parties);
  if ("sql" in first) return { ...first, repaired: false };
  const correction: Turn[] = [
    { role: "assistant", content: first.said },
    { role: "user", content: askingAgain(first.problem) },
  ];
  const second = await attempt([asked, ...correction], parties);
  if ("sql" in second) return { ...second, repaired: true };
  throw new LakehouseError("DRAFT_REFUSED", `The model gave no usable query in two tries. ${second.problem}`, {
    hint: `Reword the question, or name its tables and columns. The model last said: ${second.said.slice(0, 400).toWellFormed()}`,
  });
}

async function attempt(turns: Turn[], { reply, check }: Parties): Promise<Attempt> {
  const answer = await reply(turns);
  const sql = sqlIn(answer);
  // Anthropic's API refuses a turn that is empty.
  const said = sql || answer.text.trim() || "…";
  if (sql === undefined) return { said, problem: "The reply was too long, and was cut off." };
  try {
    return await check(sql);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { said, problem: error.message };
  }
}
