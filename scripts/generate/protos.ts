/** The public API as buf compiles it, which unlike the generated code still has its comments. */
import {
  createFileRegistry,
  type DescEnum,
  type DescField,
  type DescMessage,
  type DescService,
  fromBinary,
} from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { getComments } from "@bufbuild/protoplugin";
import { isWellKnown, type Route, routeOf } from "@lakehouse/rest";

export interface Api {
  services: DescService[];
  routes: Route[];
  error: DescMessage;
  events: DescMessage[];
}

export function readApi(descriptorSet: Uint8Array): Api {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptorSet));
  const filesOf = (name: string) => [...registry.files].filter(({ proto }) => proto.package === name);
  const services = filesOf("lakehouse.v1").flatMap((file) => file.services);
  const events = filesOf("lakehouse.events.v1").flatMap((file) => file.messages);
  const error = registry.getMessage("lakehouse.v1.Error") as DescMessage;
  return { services, routes: services.flatMap(({ methods }) => methods.map(routeOf)), error, events };
}

/** Our own messages and enums that these fields lead to, at any depth, by name. */
export function typesUnder(fields: DescField[]): (DescMessage | DescEnum)[] {
  const found = new Set<DescMessage | DescEnum>();
  const visit = (field: DescField) => {
    if (field.enum) found.add(field.enum);
    if (!field.message || isWellKnown(field.message) || found.has(field.message)) return;
    found.add(field.message);
    field.message.fields.forEach(visit);
  };
  fields.forEach(visit);
  return [...found].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The comment above an element, on one line. */
export function commentOf(element: Parameters<typeof getComments>[0]): string {
  return (getComments(element).leading ?? "").trim().replace(/\s+/g, " ");
}
