export { isChange } from "./changes.ts";
export { isWellKnown, isWideInteger, toRestJson } from "./json.ts";
export { type Route, routeOf } from "./routes.ts";
export { parseStrictJson } from "./strict-json.ts";
export {
  fromHttpHeaders,
  fromText,
  httpHeadersOf,
  isJsonInQuery,
  toHttpHeaders,
  toQueryValues,
} from "./text-fields.ts";
