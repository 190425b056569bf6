import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import type { SecretService } from "@lakehouse/proto/lakehouse/v1/secrets_pb";
import { pageByKey } from "@lakehouse/rpc/paging";
import type { Handlers } from "@lakehouse/rpc/server";
import { decrypt, encrypt } from "@lakehouse/runtime/cipher";
import { LakehouseError } from "@lakehouse/runtime/errors";
import type { Catalog } from "../catalog.ts";
import { requireAdministrator, requireOverseer } from "../governance/access.ts";
import { validLabel } from "../governance/names.ts";
import { change, signedIn } from "../governance/requests.ts";

const maxBytes = 64 * 1024;

/** Every column that LAKEHOUSE_SECRET_KEYS encrypts. */
const encrypted = [
  { table: "catalog.secrets", key: "name", column: "sealed" },
  { table: "catalog.schemas", key: "id", column: "digest_secret" },
  { table: "catalog.erasures", key: "id", column: "sealed", name: "'erasure ' || id" },
];

export function secretHandlers(catalog: Catalog): Handlers<typeof SecretService> {
  const keys = catalog.settings.LAKEHOUSE_SECRET_KEYS;
  return {
    setSecret: ({ name: given, values }, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.secret.set", target: given.toLowerCase() },
        async ({ caller, transaction, act }) => {
          requireAdministrator(caller);
          const [name, fields, plain] = [
            validLabel("secret", given),
            Object.keys(values).sort(),
            Buffer.from(JSON.stringify(values)),
          ];
          if (fields.length === 0 || plain.length > maxBytes || !fields.every((field) => /^\w{1,64}$/.test(field))) {
            throw new LakehouseError(
              "INVALID_REQUEST",
              "A secret has one or more values, named with letters, digits and underscores, of up to 64 KiB in all.",
            );
          }
          await transaction.query(
            "INSERT INTO catalog.secrets VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET fields = $2, sealed = $3, updated_at = now()",
            [name, fields, encrypt(keys, plain)],
          );
          act.details = { fields };
          return { secret: { name, fields, updateTime: timestampFromDate(new Date()) } };
        },
      ),

    async listSecrets(request, call) {
      requireOverseer((await signedIn(catalog, call)).caller);
      const rows = await catalog.database.query<{ name: string; fields: string[]; updated_at: Date }>(
        "SELECT name, fields, updated_at FROM catalog.secrets",
        [],
      );
      const { items, nextPageToken } = pageByKey(request, rows, ({ name }) => name);
      return {
        secrets: items.map(({ name, fields, updated_at }) => ({
          name,
          fields,
          updateTime: timestampFromDate(updated_at),
        })),
        nextPageToken,
      };
    },

    deleteSecret: ({ name }, call) =>
      change(
        catalog,
        call,
        { action: "lakehouse.secret.delete", target: name.toLowerCase() },
        async ({ caller, transaction }) => {
          requireAdministrator(caller);
          const deleted = await transaction.query("DELETE FROM catalog.secrets WHERE name = lower($1) RETURNING name", [
            name,
          ]);
          if (deleted.length === 0) throw new LakehouseError("NOT_FOUND", `There is no secret "${name}".`);
          return {};
        },
      ),

    reencryptSecrets: (_, call) =>
      change(catalog, call, { action: "lakehouse.secret.reencrypt" }, async ({ caller, transaction, act }) => {
        requireAdministrator(caller);
        let secretCount = 0;
        for (const { table, key, column, name = "name" } of encrypted) {
          for (const row of await transaction.query<{ key: unknown; name: string; sealed: Buffer }>(
            `SELECT ${key} AS key, ${name} AS name, ${column} AS sealed FROM ${table}`,
          )) {
            const plain = decrypt(keys, row.sealed);
            if (!plain) {
              throw new LakehouseError(
                "FAILED_PRECONDITION",
                `No key of LAKEHOUSE_SECRET_KEYS opens the secret of "${row.name}". Nothing was changed.`,
                {
                  hint: "Put the old key back in the list, after the new one.",
                },
              );
            }
            await transaction.query(`UPDATE ${table} SET ${column} = $2 WHERE ${key} = $1`, [
              row.key,
              encrypt(keys, plain),
            ]);
            secretCount++;
          }
        }
        act.details = { secretCount };
        return { secretCount };
      }),
  };
}
