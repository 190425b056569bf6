/** The public API as buf compiles it, which unlike the generated code still has its comments. */
import {
  createFileRegistry,
  type DescEnum,
  type DescEnumValue,
  type DescField,
  type DescMessage,
  type DescMethod,
  type DescService,
  fromBinary,
} from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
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

type Commented = DescService | DescMethod | DescMessage | DescField | DescEnum | DescEnumValue;

/** The comment above an element, on one line. */
export function commentOf(element: Commented): string {
  const { file } = "file" in element ? element : element.parent;
  const path = sourcePath(element).join();
  const location = file.proto.sourceCodeInfo?.location.find((each) => each.path.join() === path);
  return (location?.leadingComments ?? "").trim().replace(/\s+/g, " ");
}

/** The numbers are those of the fields in descriptor.proto that hold each kind of element. */
function sourcePath(element: Commented): number[] {
  switch (element.kind) {
    case "service":
      return [6, element.file.proto.service.indexOf(element.proto)];
    case "rpc":
      return [...sourcePath(element.parent), 2, element.parent.proto.method.indexOf(element.proto)];
    case "field":
      return [...sourcePath(element.parent), 2, element.parent.proto.field.indexOf(element.proto)];
    case "enum_value":
      return [...sourcePath(element.parent), 2, element.parent.proto.value.indexOf(element.proto)];
    case "message":
      return element.parent
        ? [...sourcePath(element.parent), 3, element.parent.proto.nestedType.indexOf(element.proto)]
        : [4, element.file.proto.messageType.indexOf(element.proto)];
    case "enum":
      return element.parent
        ? [...sourcePath(element.parent), 4, element.parent.proto.enumType.indexOf(element.proto)]
        : [5, element.file.proto.enumType.indexOf(element.proto)];
  }
}
