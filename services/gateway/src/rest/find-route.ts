/** Which route a request's method and path mean. */
import type { Route } from "@lakehouse/rest";
import { LakehouseError } from "@lakehouse/runtime/errors";

export class WrongMethodError extends LakehouseError {
  readonly allowed: string[];

  constructor(allowed: string[]) {
    super("INVALID_REQUEST", `This path takes only ${allowed.join(" or ")}.`);
    this.allowed = allowed;
  }

  override get httpStatus(): number {
    return 405;
  }
}

/** Throws if two routes could not be told apart. */
export function createRouteFinder<Entry extends { route: Route }>(entries: Entry[]) {
  const seen = new Set<string>();
  for (const { route } of entries) {
    const key = `${route.httpMethod} ${route.pattern}`;
    if (seen.has(key)) throw new Error(`Two methods are mapped to ${route.httpMethod} ${route.template}`);
    seen.add(key);
  }
  // A verb binds tighter than a variable, which could otherwise swallow it.
  const withVerb = entries.filter(({ route }) => route.template.includes(":"));

  return (httpMethod: string, path: string): Entry => {
    const matches = ({ route }: Entry) => route.pattern.test(path);
    const candidates = (path.includes(":") && withVerb.some(matches) ? withVerb : entries).filter(matches);
    const found = candidates.find(({ route }) => route.httpMethod === httpMethod);
    if (found) return found;
    if (candidates.length > 0) throw new WrongMethodError(candidates.map(({ route }) => route.httpMethod));
    throw new LakehouseError("NOT_FOUND", "There is no such route.", { hint: "/openapi.json lists the routes." });
  };
}
