import type { Queryable } from "@lakehouse/database";
import { readShape, type Shape } from "@lakehouse/ducklake";
import { LRUCache } from "lru-cache";

/** A project's shape, by the snapshot that made it. A shape never changes, so the cache is never stale. */
export type Shapes = (project: string, shapeId: number) => Promise<Shape>;

export function createShapes(ledger: Queryable): Shapes {
  const cache = new LRUCache<string, Shape, [string, number]>({
    max: 64,
    maxSize: 50_000,
    sizeCalculation: (shape) => Math.min(shape.byId.size + 1, 10_000),
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => readShape(ledger, ...context),
  });
  return (project, shapeId) => cache.forceFetch(`${project} ${shapeId}`, { context: [project, shapeId] });
}
