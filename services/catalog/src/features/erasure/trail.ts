/** The only code that changes the audit trail. The database lets it do so only for an erasure that is under way. */
import type { Queryable } from "@lakehouse/database";
import { readExportedText, replaceExportedText } from "../../core/audit/export-lines.ts";
import { compressText, type StoredText, withWholeText } from "../../core/audit/large-texts.ts";
import { recordAct } from "../../core/audit/records.ts";
import type { Catalog } from "../../core/service/index.ts";
import { isAbout, type Recorded, withoutLiterals } from "./literals.ts";
import { namesAt, type TimedName } from "./past.ts";
import { type Erasure, openErasure } from "./records.ts";
import { redactSavedQueries } from "./saved-queries.ts";
import { scopeOf } from "./scope.ts";

interface Candidate extends Recorded, StoredText {
  id: number;
  text_id: number | null;
  time: Date;
  statement_id: string;
  state: string | null;
  error_message: string | null;
}

const maxRecords = 2000;
const maxSqlBytes = 4 * 2 ** 20;

/** A read of this view can fail on, or give a fingerprint of, any statement's text or message. */
const history: TimedName = { name: "information_schema.statements", start: 0, end: Number.POSITIVE_INFINITY };

/** `own` has the erased tables' names. `all` adds what can show their values, whose statements keep their literals. */
async function namesOf(catalog: Catalog, id: string) {
  const { erasure, context, places } = await openErasure(catalog, id);
  const { tables, views } = await scopeOf(catalog, context, places);
  const own = tables.flatMap(({ fullNames }) => fullNames);
  return { erasure, own, all: [...own, history, ...views.flatMap(({ fullNames }) => fullNames)] };
}

/**
 * Redacts a batch of records. A failed statement's message can quote a row, so it is always cleared. A refusal's can
 * quote only the statement, so it is cleared only when literals are removed.
 */
export async function redactTrail(catalog: Catalog, id: string, after: number) {
  const { erasure, own, all } = await namesOf(catalog, id);
  if (after === 0) await forgetFingerprints(catalog.database, erasure, all);
  const batch = await candidates(catalog.database, erasure, all, after);
  const about = (names: TimedName[]) => (record: Candidate) => isAbout(record, namesAt(names, record.time));
  const spelling = erasure.remove_literals ? batch.filter(about(own)) : [];
  const texts = spelling
    .map((record) => ({ ...record, text: withoutLiterals(record) }))
    .filter(({ sql, text }) => sql !== text);
  const quoting = [...batch.filter(({ state }) => state === "failed").filter(about(all)), ...spelling];
  const messages = [
    ...new Set(quoting.filter(({ error_message }) => error_message).map((record) => record.statement_id)),
  ];

  await catalog.database.query("DELETE FROM catalog.statement_questions WHERE statement_id = ANY($1)", [
    spelling.map((record) => record.statement_id),
  ]);
  if (erasure.remove_literals && after === 0) await redactSavedQueries(catalog.database, erasure.project, own);
  if (texts.length + messages.length > 0) {
    await catalog.database.transaction(async (transaction) => {
      await transaction.query("SELECT set_config('lakehouse.erasure', $1, true)", [id]);
      for (const record of texts.filter(({ gzip }) => gzip)) await replaceLargeText(transaction, record, record.text);
      const small = texts.filter(({ gzip }) => !gzip);
      await transaction.query(
        `WITH messages AS (UPDATE catalog.statement_outcomes SET error_message = '' WHERE statement_id = ANY($3))
         UPDATE catalog.audit_records r SET sql = text FROM unnest($1::bigint[], $2::text[]) AS t(id, text) WHERE r.id = t.id`,
        [small.map((record) => record.id), small.map(({ text }) => text), messages],
      );
      const requester = { id: erasure.requester_id, name: erasure.requester };
      const details = {
        erasureId: id,
        textsOfRecords: texts.map((record) => record.id),
        messagesOfStatements: messages,
      };
      await recordAct(transaction, requester, { action: "lakehouse.audit.redact", project: erasure.project, details });
    });
  }
  return { last: BigInt(batch.at(-1)?.id ?? 0), statements: texts.length, messages: messages.length };
}

/** Also replaces its beginning in every attempt's record, since a later batch would find nothing left to redact. */
async function replaceLargeText(transaction: Queryable, record: Candidate, text: string): Promise<void> {
  const { sql, gzip } = await compressText(text);
  await transaction.query(
    `WITH whole AS (UPDATE catalog.large_texts SET gzip = $4, bytes = $5 WHERE id = $2)
     UPDATE catalog.audit_records SET sql = $3 WHERE statement_id = $1 AND text_id = $2`,
    [record.statement_id, record.text_id, sql, gzip, Buffer.byteLength(text)],
  );
}

/** Deletes the fingerprints of results, since one could confirm a guess at the erased rows. */
async function forgetFingerprints(database: Queryable, { project }: Erasure, names: TimedName[]): Promise<void> {
  await database.query(
    `DELETE FROM catalog.result_fingerprints WHERE statement_id IN (
       SELECT statement_id FROM catalog.audit_records WHERE project = $1 AND tables_read || tables_behind && $2)`,
    [project, names.map(({ name }) => name)],
  );
}

async function candidates(
  database: Queryable,
  erasure: Erasure,
  names: TimedName[],
  after: number,
): Promise<Candidate[]> {
  const stored = await database.query<Candidate>(
    `SELECT *, (SELECT gzip FROM catalog.large_texts WHERE id = text_id) AS gzip FROM (
       SELECT *, sum(bytes) OVER (ORDER BY id) - bytes AS bytes_before FROM (
         SELECT id, time, action, sql, statement_id, state, error_message, tables, text_id, state = 'refused' AS refused,
           coalesce((SELECT bytes FROM catalog.large_texts WHERE id = text_id), octet_length(sql)) AS bytes
         FROM catalog.audit_records LEFT JOIN catalog.statement_outcomes USING (statement_id),
           LATERAL (SELECT tables_read || tables_behind || tables_written AS tables) listed
         WHERE id > $1 AND project = $2 AND sql IS NOT NULL AND ($3 OR (state = 'failed' AND error_message <> ''))
           AND (tables && $4 OR tables = '{}' OR state = 'refused') ORDER BY id LIMIT $5
       ) due
     ) sized WHERE bytes_before < $6 ORDER BY id`,
    [after, erasure.project, erasure.remove_literals, names.map(({ name }) => name), maxRecords, maxSqlBytes],
  );
  return Promise.all(stored.map(withWholeText));
}

/** Redacts an exported file by its own content, as the database may lack its records. Undefined if unchanged. */
export async function redactExport(catalog: Catalog, id: string, file: string): Promise<string | undefined> {
  const { erasure, own } = await namesOf(catalog, id);
  if (!erasure.remove_literals) return undefined;
  const lines: string[] = [];
  for (const line of file.split("\n")) lines.push(line && (await redactLine(line, erasure.project, own)));
  const redacted = lines.join("\n");
  return redacted === file ? undefined : redacted;
}

async function redactLine(line: string, project: string, names: TimedName[]): Promise<string> {
  const record = JSON.parse(line);
  const { statement, action, time } = record;
  if (!statement || record.project !== project) return line;
  const sql = await readExportedText(statement);
  const tables = [...statement.tablesRead, ...statement.tablesWritten];
  const recorded = { action, sql, tables, refused: /refused$/i.test(statement.state) };
  if (!isAbout(recorded, namesAt(names, new Date(time)))) return line;
  const text = await replaceExportedText(statement, withoutLiterals(recorded));
  return JSON.stringify({ ...record, statement: { ...statement, ...text, errorMessage: "" } });
}
