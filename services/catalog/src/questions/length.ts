import { LakehouseError } from "@lakehouse/runtime/errors";

export function requireShortQuestion(question: string): void {
  if (question.length > 2000) throw new LakehouseError("INVALID_REQUEST", "A question has at most 2,000 characters.");
}
