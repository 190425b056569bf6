import { count } from "@lakehouse/runtime";

export const leaseSettings = {
  LAKEHOUSE_LEASE_SECONDS: count
    .max(3600)
    .default(30)
    .describe("How long a replica may be silent before another takes over its work."),
};
