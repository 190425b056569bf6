/**
 * DuckLake writes its SQL from templates, and fills in tokens such as `{SNAPSHOT_ID}` by replacing text in the finished
 * SQL, users' strings included. So no token may stand in a name, a comment or a default, and values that hold one
 * must be kept out of a commit's bounds and partition values, and out of the filters that prune by them.
 */
import { LakehouseError } from "@lakehouse/runtime/errors";

const names = [
  "AUTHOR",
  "COMMIT_EXTRA_INFO",
  "COMMIT_MESSAGE",
  "DATA_PATH",
  "METADATA_CATALOG",
  "METADATA_CATALOG_NAME_IDENTIFIER",
  "METADATA_CATALOG_NAME_LITERAL",
  "METADATA_PATH",
  "METADATA_SCHEMA_ESCAPED",
  "METADATA_SCHEMA_NAME_LITERAL",
  "NEXT_CATALOG_ID",
  "NEXT_FILE_ID",
  "SCHEMA_VERSION",
  "SNAPSHOT_ID",
];

export const templateToken = new RegExp(`\\{(?:${names.join("|")})\\}`);

/** Also matches `{NAME|`, which becomes a token when an upper bound is truncated and its last character incremented. */
export const tokenInValue = new RegExp(`\\{(?:${names.join("|")})[|}]`);

/** For text that DuckLake will store in its own tables. */
export function refuseTemplateTokens(text: string, what: string): void {
  const [token] = templateToken.exec(text) ?? [];
  if (token)
    throw new LakehouseError("INVALID_VALUE", `${what} can't hold the text ${token}, which DuckLake would replace.`);
}
