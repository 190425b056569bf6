import type { DescMethod } from "@bufbuild/protobuf";
import { routeOf } from "./routes.ts";

/** These only read, and are POSTs because their requests don't fit a URL or their work is no cache's to repeat. */
const readsByPost = ["CrawlRemote", "DownloadResult", "DraftQuery", "PreviewErasure", "Replay"];

/** Whether a public method can change anything. */
export function isChange(method: DescMethod): boolean {
  return routeOf(method).httpMethod !== "GET" && !readsByPost.includes(method.name);
}
