/** How the core and its features offer gRPC methods. */

import type { DescService } from "@bufbuild/protobuf";
import { type Handlers, type Implementation, implement, implementPart } from "@lakehouse/rpc";
import type { Catalog } from "./catalog.ts";

/** A service's handlers, with the services that may call them. */
export type Api = (catalog: Catalog) => Implementation;

export function serve<Service extends DescService>(
  service: Service,
  options: { callers: string[] },
  handlers: (catalog: Catalog) => Handlers<Service>,
): Api {
  return (catalog) => implement(service, handlers(catalog), options);
}

/** For some of a service's methods. `features.test.ts` checks that none of the others is forgotten. */
export function servePart<Service extends DescService>(
  service: Service,
  options: { callers: string[] },
  handlers: (catalog: Catalog) => Partial<Handlers<Service>>,
): Api {
  return (catalog) => implementPart(service, handlers(catalog), options);
}
