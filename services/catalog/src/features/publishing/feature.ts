import type { Feature } from "../../core/service/index.ts";
import { publishingApi } from "./handlers.ts";
import { publishWork } from "./publish-work.ts";
import { copyPublication } from "./records.ts";

export const publishing: Feature = {
  serves: [publishingApi],
  plans: { publish: publishWork },
  followTable: copyPublication,
};
