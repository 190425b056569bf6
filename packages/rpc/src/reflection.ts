/** gRPC's reflection protocol, by which tools such as grpcurl learn the API. */
import type { DescFile, DescService, MessageInitShape } from "@bufbuild/protobuf";
import { clone, createRegistry, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import {
  ServerReflection,
  type ServerReflectionRequest,
  type ServerReflectionResponseSchema,
} from "@lakehouse/proto/grpc/reflection/v1/reflection_pb";
import { ServerReflection as AlphaReflection } from "@lakehouse/proto/grpc/reflection/v1alpha/reflection_pb";
import { file_lakehouse_v1_error } from "@lakehouse/proto/v1";
import { codes } from "@lakehouse/runtime/errors";
import { type Handlers, type Implementation, implement } from "./handlers.ts";

type Answer = MessageInitShape<typeof ServerReflectionResponseSchema>["messageResponse"];

const notFound: Answer = {
  case: "errorResponse",
  value: { errorCode: codes.NOT_FOUND.grpc, errorMessage: "Not found." },
};

export function reflection(served: DescService[]): Implementation[] {
  const services = [...served, ServerReflection, AlphaReflection];
  const files = new Set([...services.map(({ file }) => file), file_lakehouse_v1_error].flatMap(withImports));
  const byName = new Map([...files].map((file) => [file.proto.name, file]));
  const registry = createRegistry(...files);
  const extensionsOf = (type: string) =>
    [...files].flatMap((file) => file.extensions).filter(({ extendee }) => extendee.typeName === type);

  function answer({ messageRequest: asked }: ServerReflectionRequest): Answer {
    switch (asked.case) {
      case "listServices":
        return {
          case: "listServicesResponse",
          value: { service: services.map(({ typeName }) => ({ name: typeName })) },
        };
      case "fileByFilename":
        return describe(byName.get(asked.value));
      case "fileContainingSymbol": {
        const method = services
          .flatMap(({ methods }) => methods)
          .find((m) => `${m.parent.typeName}.${m.name}` === asked.value);
        return describe((method?.parent ?? registry.get(asked.value))?.file);
      }
      case "fileContainingExtension": {
        const { containingType, extensionNumber } = asked.value;
        return describe(extensionsOf(containingType).find(({ number }) => number === extensionNumber)?.file);
      }
      case "allExtensionNumbersOfType": {
        if (!registry.getMessage(asked.value)) return notFound;
        const extensionNumber = extensionsOf(asked.value).map(({ number }) => number);
        return { case: "allExtensionNumbersResponse", value: { baseTypeName: asked.value, extensionNumber } };
      }
      default:
        return notFound;
    }
  }

  const handlers: Handlers<typeof ServerReflection> = {
    async *serverReflectionInfo(requests) {
      for await (const request of requests)
        yield { validHost: request.host, originalRequest: request, messageResponse: answer(request) };
    },
  };
  return [implement(ServerReflection, handlers), implement(AlphaReflection, handlers)];
}

/** Each file comes after those that it imports. */
function withImports(file: DescFile): DescFile[] {
  return [...new Set([...file.dependencies.flatMap(withImports), file])];
}

/** Generated code leaves the names of a file's imports out of its embedded descriptor. */
function protoOf(file: DescFile): DescFile["proto"] {
  const dependency = file.dependencies.map(({ proto }) => proto.name);
  return Object.assign(clone(FileDescriptorProtoSchema, file.proto), { dependency });
}

function describe(file: DescFile | undefined): Answer {
  if (!file) return notFound;
  const fileDescriptorProto = withImports(file).map((each) => toBinary(FileDescriptorProtoSchema, protoOf(each)));
  return { case: "fileDescriptorResponse", value: { fileDescriptorProto: fileDescriptorProto.reverse() } };
}
