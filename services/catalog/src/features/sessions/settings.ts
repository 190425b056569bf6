import { count } from "@lakehouse/runtime";

const seconds = count.max(20 * 86_400);

export const sessionSettings = {
  LAKEHOUSE_SESSIONS_PER_PRINCIPAL: count
    .default(1000)
    .describe("The most sessions of one principal, with their Postgres connections."),
  LAKEHOUSE_SESSION_IDLE_SECONDS: seconds.default(8 * 3600).describe("How long a session may be idle before it ends."),
  LAKEHOUSE_TRANSACTION_IDLE_SECONDS: seconds
    .default(120)
    .describe(
      "How long a session may be idle in a transaction that has written, and so holds locks, or in the middle of a COPY FROM STDIN.",
    ),
};
