# `definitions` are run on Lakehouse and on Postgres, and then each query must answer alike.
definitions: |
  CREATE SCHEMA club;
  CREATE SCHEMA league;
  CREATE TABLE league.teams (code varchar(8) PRIMARY KEY, name text NOT NULL UNIQUE, info jsonb, extra json, id uuid);
  CREATE TABLE club.players (
    team varchar(8) REFERENCES league.teams (code) ON DELETE CASCADE, number integer, "Full Name" varchar,
    pay numeric(10,2) DEFAULT 1.25, ratio numeric, height float8, weight real, caps smallint DEFAULT 5, fee bigint,
    side text DEFAULT 'left', tags text[], scores integer[], fit boolean DEFAULT true, seen timestamptz, signed timestamp,
    born date, wakes time, photo bytea, PRIMARY KEY (number, team));
  CREATE VIEW club.names AS SELECT code, name, info FROM league.teams;
  COMMENT ON TABLE club.players IS 'The squad';
  COMMENT ON COLUMN club.players.pay IS 'Weekly';
  CREATE TEMPORARY TABLE scratch (n integer);
  SET search_path = club

queries:
  - >-
    SELECT table_name, column_name, ordinal_position, column_default, is_nullable, data_type, udt_schema, udt_name,
    character_maximum_length, character_octet_length, numeric_precision, numeric_precision_radix, numeric_scale,
    datetime_precision, is_identity, is_generated FROM information_schema.columns WHERE table_schema IN ('club', 'league')
  - SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'club' OR table_name = 'scratch'
  - >-
    SELECT CASE WHEN is_nullable = 'NO' THEN data_type || '!' ELSE data_type END, coalesce(column_name, 'a'::text)
    FROM information_schema.columns WHERE table_name = 'teams'
  - SELECT character_set_name, character_repertoire FROM information_schema.character_sets
  - >-
    SELECT constraint_name, constraint_type FROM information_schema.table_constraints
    WHERE table_schema IN ('club', 'league') AND constraint_name NOT LIKE '%not_null'
  - >-
    SELECT constraint_name, column_name, ordinal_position, position_in_unique_constraint
    FROM information_schema.key_column_usage WHERE table_schema = 'club'
  - SELECT unique_constraint_schema, unique_constraint_name, delete_rule FROM information_schema.referential_constraints
  - >-
    SELECT relname, relkind, relnatts, relchecks, relhasindex, relhastriggers, pg_table_is_visible(oid), oid::regclass::text,
    obj_description(oid, 'pg_class') FROM "pg_class" WHERE relnamespace::regnamespace::text IN ('club', 'league')
  - SELECT relname, relpersistence, pg_table_is_visible(oid) FROM pg_class WHERE relnamespace = pg_my_temp_schema()
  - >-
    SELECT attrelid::regclass::text, attname, attnum, atttypid::regtype, atttypmod, format_type(atttypid, atttypmod), attlen,
    attbyval, attalign, attstorage, attcollation, attnotnull, atthasdef, col_description(attrelid, attnum) FROM pg_attribute
    WHERE attrelid IN ('players'::regclass, '"league" . "teams"'::regclass, 'players_pkey'::regclass) AND attnum > 0
  - SELECT adnum, pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = to_regclass('club.players')
  - >-
    SELECT conname, contype, conkey, confkey, confdeltype, confrelid::regclass::text, pg_get_constraintdef(oid)
    FROM pg_constraint WHERE connamespace IN ('club'::regnamespace, 'league'::regnamespace)
  - >-
    SELECT indkey::text, indkey[0] AS a, (indkey::int2[])[1] AS b, array_lower(indkey, 1), array_upper(indkey, 1),
    2 = ANY (indkey), generate_subscripts(indkey, 1), pg_get_indexdef(indexrelid), pg_get_indexdef(indexrelid, 2, true) AS second
    FROM pg_index WHERE indrelid = 'players'::regclass
  - >-
    SELECT (item).n, (item).x FROM
    (SELECT information_schema._pg_expandarray(indkey) AS item FROM pg_index WHERE indrelid = 'players'::regclass) AS items
  - >-
    SELECT t.oid, typname, typlen, typbyval, typcategory, typispreferred, typarray, typalign, typstorage, typinput::text,
    typsend::text, proname FROM pg_type t JOIN pg_proc p ON p.oid = typreceive
    WHERE t.oid IN (16, 17, 18, 20, 21, 23, 25, 26, 114, 700, 701, 1007, 1016, 1042, 1043, 1082, 1083, 1114, 1184, 1186, 1700, 2950, 3802)
  - SELECT format_type(1015, 12) AS a, format_type(1231, 655366) AS b, format_type(1043, NULL) AS c, format_type(NULL, 1) AS d
  - SELECT to_regclass('teams') IS NULL AS a, to_regtype('varchar(3)') AS b, to_regtype('nothing') AS c, 'pg_class'::regclass::oid
  - SELECT 'teams'::regclass
  - SELECT pg_typeof(1) AS a, pg_typeof('a') AS b, pg_typeof(pg_typeof(1)) AS c, pg_typeof(ARRAY[now()]) AS d
  - SELECT pg_size_pretty(n) FROM unnest(ARRAY[0, 10239, 10240, -10240, 10485247, 10485248, 1e12, 1e15, 9e18]::int8[]) AS n
  - SELECT parse_ident('Club . "b "" C".d')
  - SELECT parse_ident('a..b')
  - SELECT name, setting FROM pg_settings WHERE name IN ('search_path', 'standard_conforming_strings', 'IntervalStyle')
  - SELECT 'the ' || relname || '.' AS said FROM pg_class WHERE oid = ANY (ARRAY['names'::regclass]::oid[])
  - SHOW intervalstyle
  - SELECT '1'::"pg_catalog"."int4"
