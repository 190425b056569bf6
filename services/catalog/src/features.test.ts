import { expect, test } from "vitest";
import { coreFeature } from "./core/core.ts";
import type { Catalog } from "./core/service/catalog.ts";
import * as features from "./features.ts";

test("each method of a service that catalog serves has one handler, unless maintenance answers it", () => {
  const parts = [coreFeature({} as never, {} as never), ...Object.values(features)].flatMap(({ serves = [] }) =>
    serves.map((api) => api({ settings: {} } as Catalog)),
  );
  const methods = [...new Set(parts.flatMap(({ service }) => service.methods))];
  const handledBy = (count: number) =>
    methods
      .filter(
        ({ parent, localName }) =>
          parts.filter(({ service, handlers }) => service === parent && handlers[localName]).length === count,
      )
      .map(({ localName }) => localName);
  expect(handledBy(0).sort()).toEqual([
    "crawlRemote",
    "createMount",
    "importDataset",
    "publishIceberg",
    "refreshMaterializedView",
    "refreshMount",
  ]);
  expect(handledBy(0).length + handledBy(1).length).toBe(methods.length);
});
