/** Which paths lie in a file area that is open to a caller. Pure. */
import { LakehouseError } from "@lakehouse/runtime/errors";
import { checkKey, sandboxOf } from "@lakehouse/storage/keys";

export const archived = (key: string): string => `archive/${key}`;

export function areaOf(path: string, user: string): "reports" | "sandbox" {
  checkKey(path);
  if (Buffer.byteLength(path) > 900 || path.split("/").some((name) => Buffer.byteLength(name) > 255))
    throw new LakehouseError("INVALID_NAME", "A path has at most 900 bytes, and each name in it 255.");
  if (path.startsWith(sandboxOf(user))) return "sandbox";
  if (path.startsWith("sandbox/"))
    throw new LakehouseError("PERMISSION_DENIED", `A sandbox is its owner's alone. Yours is ${sandboxOf(user)}.`);
  const [, date] = /^reports\/[a-z][a-z0-9_-]*\/(\d{4}-\d\d-\d\d)\//.exec(path) ?? [];
  if (date && new Date(date).toJSON()?.startsWith(date)) return "reports";
  throw new LakehouseError("INVALID_NAME", "The path is in no file area.", {
    hint: `Use reports/<report>/<yyyy-mm-dd>/<file>, with the report's name in lower case, or ${sandboxOf(user)}<file>.`,
  });
}
