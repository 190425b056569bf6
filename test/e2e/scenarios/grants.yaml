setup:
  - owner:
      - CREATE SCHEMA hr
      - CREATE SCHEMA vault
      - CREATE TABLE hr.people AS SELECT 1 AS id
      - CREATE TABLE hr.peoples AS SELECT 'SECRET' AS ssn
      - CREATE TABLE vault.people AS SELECT 'SECRET' AS ssn
      - { grant: [read, hr.people, "group:emea"] }

scenarios:
  listings and hints name only what the caller may see:
    - ana:
        - SHOW TABLES
        - SELECT schema || '.' || name FROM (SHOW ALL TABLES)
        - SELECT 'hr.' || name FROM (SHOW TABLES FROM hr)
        - SELECT table_schema || '.' || table_name FROM information_schema.tables
        - SELECT table_schema || '.' || table_name FROM lake.information_schema.columns
        - SELECT nspname || '.' || relname FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
      rows: [[hr.people]]
    - ana: [SELECT schema_name FROM information_schema.schemata, SELECT schema_name FROM (SHOW SCHEMAS)]
      rows: [[hr]]
    - admin: [SHOW TABLES, FROM information_schema.tables, SHOW ALL TABLES, DESCRIBE, SHOW ALL]
      rows: []
    - ana: [FROM hr.peopel, FROM people, FROM hr.peopless, FROM valt.people]
      error: TABLE_NOT_FOUND
      says: Did you mean "hr.people"?
      never: ['hr.peoples\"', vault]
    - ana: [SHOW TABLES FROM vault, SHOW TABLES FROM vaul, CREATE TABLE vault.t (a INT), DROP SCHEMA vault]
      error: SCHEMA_NOT_FOUND
      never: [Did you mean]
    - ana: [SELECT ssn FROM hr.people, "SELECT 1::peoples", SELECT vault.people.ssn]
      error: INVALID_STATEMENT
      never: [Did you mean, lake.]
    - ana:
        - DESCRIBE vault.people
        - SUMMARIZE vault.people
        - DESCRIBE HISTORY vault.people
        - EXPLAIN FROM vault.people
        - FROM hr.people.vault
        - FROM lake.vault.people
        - FROM pg_catalog.pg_authid
        - FROM duckdb_tables
        - FROM system.information_schema.tables
        - FROM __ducklake_metadata_lake.public.ducklake_table
        - DROP TABLE vault.people
        - DELETE FROM vault.people
      error: TABLE_NOT_FOUND
    - admin: FROM hr.people
      error: TABLE_NOT_FOUND

  each grant allows what it says, and no more:
    - ana: [INSERT INTO hr.people VALUES (2), CREATE TABLE hr.new (a INT), { grant: [read, hr, bob] }]
      error: PERMISSION_DENIED
    - owner: { grant: [write, hr.people, ana] }
    - ana: INSERT INTO hr.people VALUES (2)
      affected: 1
    - ana: [DROP TABLE hr.people, ALTER TABLE hr.people ADD x INT, CREATE OR REPLACE TABLE hr.peoples (a INT)]
      error: PERMISSION_DENIED
    - owner: { grant: [write, hr, ana] }
    - ana: [CREATE TABLE hr.new (a INT), ALTER TABLE hr.new ADD b INT, DROP TABLE hr.new]
    - ana: [CREATE TABLE hr.copy AS FROM vault.people, INSERT INTO hr.peoples FROM vault.people]
      error: TABLE_NOT_FOUND
    - ana: [DROP SCHEMA hr CASCADE, ALTER SCHEMA hr RENAME TO mine]
      error: PERMISSION_DENIED
    - ana:
        [
          CREATE SCHEMA IF NOT EXISTS hr,
          CREATE SCHEMA IF NOT EXISTS vault,
          CREATE SCHEMA IF NOT EXISTS main,
          DROP TABLE IF EXISTS vault.people,
        ]
    - owner: FROM vault.people
      rows: [[SECRET]]

  no statement reads a file's path:
    - owner: CREATE VIEW hr.v AS FROM hr.people
    - owner:
        - SELECT filename FROM hr.people
        - SELECT hr.people."FileName" FROM hr.people
        - SELECT filename.upper() FROM hr.people
        - SELECT filename FROM hr.v
        - FROM (SELECT '' AS 'filename') RIGHT JOIN hr.people USING ('filename')
        - INSERT INTO hr.peoples SELECT filename FROM hr.people
        - UPDATE hr.peoples SET ssn = filename
        - UPDATE hr.peoples p SET ssn = (SELECT p.filename)
        - DELETE FROM hr.people WHERE filename::INT = 1
      error: INVALID_STATEMENT
    - owner: CREATE TABLE hr.files AS SELECT 'a.csv' AS filename
    - owner:
        - UPDATE hr.files SET filename = filename
        - UPDATE hr.peoples SET ssn = files.filename FROM hr.files
      affected: 1
    - owner: SELECT filename FROM hr.files
      rows: [[a.csv]]

  comments and spaces inside a string are kept, and a refusal is audited:
    - ana: "SELECT '-- a  /* b */', /* ' */ $$ -- $$ -- ', (FROM vault.people)"
      rows: [["-- a  /* b */", " -- "]]
    - ana: PRAGMA threads = 1
      error: STATEMENT_NOT_ALLOWED
    - admin: { lastAudited: lakehouse.statement }
      answer: { principal: ana@example.com, statement: { sql: PRAGMA threads = 1, errorReason: STATEMENT_NOT_ALLOWED } }
