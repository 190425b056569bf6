import type { DescMessage } from "@bufbuild/protobuf";
import { describeType } from "./api-page.ts";
import { page } from "./markdown.ts";

const introduction = `Each message is the \`data\` of the event types that it names, as protobuf's JSON, in which an \`int64\` is a string.
[Events](../events.md) says who sees each, and how to follow them.`;

export function eventsPage(messages: DescMessage[]): string {
  return page("Event types", "proto/lakehouse/events/v1", [
    introduction,
    "## Messages",
    ...messages.flatMap(describeType),
  ]);
}
