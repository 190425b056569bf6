import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { Queryable } from "@lakehouse/database";
import { type DeleteSecretRequest, SecretService, type SetSecretRequest } from "@lakehouse/proto/v1";
import { pageByKey } from "@lakehouse/rpc";
import { decrypt, encrypt } from "@lakehouse/runtime";
import { LakehouseError } from "@lakehouse/runtime/errors";
import { requireAdministrator, requireOverseer } from "../../core/governance/access.ts";
import { validLabel } from "../../core/governance/names.ts";
import { command, commandHandlers, type Fields } from "../../core/service/commands.ts";
import {
  type Catalog,
  type Definition,
  type EncryptedColumn,
  requireVersion,
  serve,
  signedIn,
  versionOf,
} from "../../core/service/index.ts";

type Row = { name: string; fields: string[]; updated_at: Date };

const maxBytes = 64 * 1024;

/** Its values stay out of it, or an administrator could overwrite a secret with a guess and compare the versions. */
function definitionOf(name: string, row: Row | undefined): Definition {
  return { name: `the secret "${name}"`, value: row?.updated_at };
}

function messageOf(catalog: Catalog, row: Row) {
  const { name, fields, updated_at } = row;
  return {
    name,
    fields,
    updateTime: timestampFromDate(updated_at),
    version: versionOf(catalog, definitionOf(name, row)),
  };
}

async function storedDefinition(transaction: Queryable, name: string): Promise<Definition> {
  const [row] = await transaction.query<Row>("SELECT updated_at FROM catalog.secrets WHERE name = $1", [name]);
  return definitionOf(name, row);
}

function encryptedColumns({ features }: Catalog): EncryptedColumn[] {
  return [
    { table: "catalog.secrets", key: "name", column: "sealed" },
    { table: "catalog.schemas", key: "id", column: "digest_secret" },
    { table: "catalog.dropped_schemas", key: "id", column: "digest_secret" },
    ...features.flatMap(({ encrypted = [] }) => encrypted),
  ];
}

export const setSecret = command(
  ({ name: given }: Fields<SetSecretRequest>) => ({ action: "lakehouse.secret.set", target: given.toLowerCase() }),
  async ({ catalog, caller, transaction, act }, request) => {
    const { values } = request;
    requireAdministrator(caller);
    const name = validLabel("secret", request.name);
    requireVersion(catalog, request, await storedDefinition(transaction, name));
    const fields = Object.keys(values).sort();
    const plain = Buffer.from(JSON.stringify(values));
    if (fields.length === 0 || plain.length > maxBytes || !fields.every((field) => /^\w{1,64}$/.test(field))) {
      throw new LakehouseError(
        "INVALID_REQUEST",
        "A secret has one or more values, named with letters, digits and underscores, of up to 64 KiB in all.",
      );
    }
    const [row] = await transaction.query<Row>(
      `INSERT INTO catalog.secrets VALUES ($1, $2, $3) ON CONFLICT (name)
       DO UPDATE SET fields = $2, sealed = $3, updated_at = clock_timestamp() RETURNING name, fields, updated_at`,
      [name, fields, encrypt(catalog.settings.LAKEHOUSE_SECRET_KEYS, plain)],
    );
    act.details = { fields };
    return { secret: messageOf(catalog, row as Row) };
  },
);

export const deleteSecret = command(
  ({ name }: Fields<DeleteSecretRequest>) => ({ action: "lakehouse.secret.delete", target: name.toLowerCase() }),
  async ({ catalog, caller, transaction }, request) => {
    requireAdministrator(caller);
    const name = request.name.toLowerCase();
    requireVersion(catalog, request, await storedDefinition(transaction, name));
    const deleted = await transaction.query("DELETE FROM catalog.secrets WHERE name = $1 RETURNING name", [name]);
    if (deleted.length === 0) throw new LakehouseError("NOT_FOUND", `There is no secret "${name}".`);
  },
);

export const reencryptSecrets = command(
  () => ({ action: "lakehouse.secret.reencrypt" }),
  async ({ catalog, caller, transaction, act }) => {
    requireAdministrator(caller);
    const keys = catalog.settings.LAKEHOUSE_SECRET_KEYS;
    let secretCount = 0;
    for (const { table, key, column, name = "name" } of encryptedColumns(catalog)) {
      const select = `SELECT ${key} AS key, ${name} AS name, ${column} AS sealed FROM ${table}`;
      for (const row of await transaction.query<{ key: unknown; name: string; sealed: Buffer }>(select)) {
        const plain = decrypt(keys, row.sealed);
        if (!plain) {
          const message = `No key of LAKEHOUSE_SECRET_KEYS opens the secret of "${row.name}". Nothing was changed.`;
          const hint = "Put the old key back in the list, after the new one.";
          throw new LakehouseError("FAILED_PRECONDITION", message, { hint });
        }
        const update = `UPDATE ${table} SET ${column} = $2 WHERE ${key} = $1`;
        await transaction.query(update, [row.key, encrypt(keys, plain)]);
        secretCount++;
      }
    }
    act.details = { secretCount };
    return { secretCount };
  },
);

export const secretApi = serve(SecretService, { callers: ["gateway"] }, (catalog) => ({
  ...commandHandlers(catalog, { setSecret, deleteSecret, reencryptSecrets }),

  async listSecrets(request, call) {
    requireOverseer((await signedIn(catalog, call)).caller);
    const rows = await catalog.database.query<Row>("SELECT name, fields, updated_at FROM catalog.secrets", []);
    const { items, nextPageToken } = pageByKey(request, rows, ({ name }) => name);
    return { secrets: items.map((row) => messageOf(catalog, row)), nextPageToken };
  },
}));
