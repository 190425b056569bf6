/** Checks services' settings before anything starts, so that every mistake is named at once. */
import { createIdentity } from "@lakehouse/rpc";
import { type Environment, mistakesIn, refuseMistakes, StartupError } from "@lakehouse/runtime";
import type { z } from "zod";
import type { ServiceName } from "./services.ts";

/** Each is spelled out, so that the package's bundler finds it. */
const shapes: Record<ServiceName, () => Promise<{ settings: z.ZodRawShape }>> = {
  catalog: () => import("@lakehouse/catalog/settings"),
  query: () => import("@lakehouse/query/settings"),
  ingest: () => import("@lakehouse/ingest/settings"),
  maintenance: () => import("@lakehouse/maintenance/settings"),
  sharing: () => import("@lakehouse/sharing/settings"),
  gateway: () => import("@lakehouse/gateway/settings"),
};

export async function shapeOf(name: ServiceName): Promise<z.ZodRawShape> {
  return (await shapes[name]()).settings;
}

export async function mistakesOf(name: ServiceName, environment: Environment): Promise<string[]> {
  const mistakes = mistakesIn(await shapeOf(name), environment);
  const { LAKEHOUSE_SERVICE_KEY, LAKEHOUSE_SERVICE_PUBLIC_KEYS } = environment;
  try {
    if (LAKEHOUSE_SERVICE_KEY && LAKEHOUSE_SERVICE_PUBLIC_KEYS)
      createIdentity(name, { LAKEHOUSE_SERVICE_KEY, LAKEHOUSE_SERVICE_PUBLIC_KEYS });
    return mistakes;
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    return [...mistakes, ...error.message.split("\n")];
  }
}

/** Mistakes in the variables that are set. Unset ones are ignored, because the caller will supply them. */
export async function mistakesInGiven(names: readonly ServiceName[], environment: Environment): Promise<string[]> {
  const shape = Object.assign({}, ...(await Promise.all(names.map(shapeOf))));
  return mistakesIn(shape, environment).filter((mistake) => !mistake.endsWith(" is not set"));
}

export async function checkSettings(name: ServiceName, environment: Environment): Promise<void> {
  refuseMistakes(await mistakesOf(name, environment));
}
