# Values that change, or fail a commit, on their way into a file. The entries are read and run as those of scans.yaml.

template_text:
  fault: DuckLake replaces tokens such as {AUTHOR} in the bounds and partition values of its commit, which then fails.
  cure: Such text goes in with a mark, which is taken out of the files before the commit (stand-ins.ts).
  given:
    - CREATE TABLE lab.notes (id INT, note VARCHAR)
    - CREATE TABLE lab.parts (name VARCHAR, tags VARCHAR[])
    - ALTER TABLE lab.parts SET PARTITIONED BY (name)
  checks:
    - sql: INSERT INTO lab.notes VALUES (1, 'By {AUTHOR}')
      changes: 1
    - sql: SELECT id FROM lab.notes WHERE note = 'By {AUTHOR}'
      rows: [[1]]
    - sql: SELECT id FROM lab.notes WHERE note = 'By {AUT' || 'HOR}'
      rows: [[1]]
    - sql: SELECT count(*) FROM lab.notes WHERE note = 'a' || chr(0)
      rows: [["0"]]
    - sql: INSERT INTO lab.notes VALUES (2, 'At {SNAPSHOT_ID}')
    - sql: SELECT id FROM lab.notes WHERE note = 'At {SNAPSHOT_ID}'
      rows: [[2]]
    - sql: SELECT id FROM lab.notes WHERE note = 'At {SNAP' || 'SHOT_ID}'
      rows: [[2]]
    - sql: INSERT INTO lab.parts SELECT '{' || 'DATA_PATH}', ['{' || 'METADATA_PATH}']
      changes: 1
    - sql: INSERT INTO lab.parts VALUES ('list', '["{AUT\HOR}"]')
      changes: 1
    - sql: FROM lab.parts ORDER BY name
      rows: [[list, ["{AUTHOR}"]], ["{DATA_PATH}", ["{METADATA_PATH}"]]]

template_text_made_by_a_bound:
  fault: A long text's upper bound is cut and its last character raised by one, which makes a token of {DATA_PATH|.
  cure: Such text is treated as if it were the token (stand-ins.ts).
  given:
    - CREATE TABLE lab.notes (note VARCHAR)
  checks:
    - sql: INSERT INTO lab.notes SELECT repeat('x', 245) || '{DATA_PATH' || '| and more'
      changes: 1
    - sql: SELECT right(note, 21) FROM lab.notes
      rows: [["x{DATA_PATH| and more"]]

template_text_in_compaction:
  fault: A token that lay between a file's bounds becomes one when the rows around it are deleted, and compaction fails.
  cure: The rows are moved by an INSERT, with stand-ins (the executor's exact/compaction.ts).
  given:
    - CREATE TABLE lab.notes AS FROM (VALUES ('A'), ('By {DATA_PATH}'), ('Z')) v(note)
    - DELETE FROM lab.notes WHERE note = 'A'
  checks:
    - sql: { compact: lab.notes }
    - sql: UPDATE lab.notes SET note = note || '!' WHERE note < 'Z'
      changes: 1
    - sql: FROM lab.notes ORDER BY note
      rows: [["By {DATA_PATH}!"], [Z]]

sign_of_zero:
  fault: Parquet's dictionary has one entry for 0.0 and -0.0, so all the zeros of a column get the sign of the first.
  cure: A negative zero goes in as a stand-in, and its file is written again with no dictionary (stand-ins.ts).
  given:
    - CREATE TABLE lab.moves (id BIGINT, x DOUBLE, nested STRUCT(y FLOAT[]))
    - ALTER TABLE lab.moves SET PARTITIONED BY (bucket(1000, x))
  checks:
    - sql: "INSERT INTO lab.moves SELECT id, x, {y: [x]} FROM (SELECT range AS id, (id % 2 - 0.5)::DOUBLE * 0 AS x FROM range(40))"
      changes: 40
    - sql: SELECT count(*) FROM lab.moves WHERE signbit(x) = (id % 2 = 0) AND signbit(nested.y[1]) = signbit(x)
      rows: [["40"]]
    - sql: SELECT count(*) FROM lab.moves WHERE x >= 0
      rows: [["40"]]
    - sql: SELECT count(*) FROM lab.moves WHERE x = 0
      rows: [["40"]]

sign_of_zero_in_compaction:
  fault: Files that each hold one kind of zero are merged into one with a dictionary.
  cure: The merged files are searched for a negative zero, and if there is one an INSERT moves the rows (exact/compaction.ts).
  given:
    - CREATE TABLE lab.moves AS SELECT 0::DOUBLE AS x FROM range(20)
    - INSERT INTO lab.moves SELECT '-0.0' FROM range(30)
  checks:
    - sql: { compact: lab.moves }
    - sql: SELECT count(*) FILTER (signbit(x)), count(*) FROM lab.moves
      rows: [["30", "50"]]

variant_key_case:
  fault: Shredding takes keys that differ only in case for one, and drops the others.
  cure: A VARIANT goes in as its encoding, and is stored unshredded (stand-ins.ts).
  given:
    - CREATE TABLE lab.events (id INT, v VARIANT)
  checks:
    - sql: >-
        INSERT INTO lab.events SELECT id, j::JSON
        FROM (VALUES (1, '{"userId":1}'), (2, '{"userID":2}'), (3, '{"a":{"K":1,"k":2}}')) t(id, j)
      changes: 3
    - sql: SELECT v::JSON FROM lab.events ORDER BY id
      rows: [['{"userId":1}'], ['{"userID":2}'], ['{"a":{"K":1,"k":2}}']]

variant_key_case_in_compaction:
  fault: Compaction shreds too.
  cure: The rows of a table with a VARIANT are moved by an INSERT (exact/compaction.ts).
  given:
    - CREATE TABLE lab.events AS SELECT 1 AS id, '{"userId":1}'::JSON::VARIANT AS v
    - INSERT INTO lab.events SELECT 2, '{"userID":2}'::JSON
  checks:
    - sql: { compact: lab.events }
    - sql: SELECT v::JSON FROM lab.events ORDER BY id
      rows: [['{"userId":1}'], ['{"userID":2}']]

variant_text_of_64_bytes:
  fault: A string of 64 bytes that is not shredded, such as a SHA-256 digest in hex, is written as an empty one.
  cure: Its header is mended (variant-encoding.ts).
  given:
    - CREATE TABLE lab.events (id INT, v VARIANT)
  checks:
    - sql: "INSERT INTO lab.events VALUES (1, 1), (2, 2), (3, sha256('a')), (4, {digests: [sha256('a'), 'b']})"
      changes: 4
    - sql: SELECT id FROM lab.events WHERE contains(v::JSON, sha256('a')) ORDER BY id
      rows: [[3], [4]]

variant_small_decimal:
  fault: A decimal below 1 that is not shredded is read with fewer digits than decimal places.
  cure: It is stored in the widest form, which is read with 38 (variant-encoding.ts).
  given:
    - CREATE TABLE lab.events (id INT, v VARIANT)
  checks:
    - sql: INSERT INTO lab.events VALUES (1, 1), (2, 2), (3, 3), (4, 0.001), (5, -0.000000000012)
      changes: 5
    - sql: SELECT v::VARCHAR FROM lab.events WHERE id > 3 ORDER BY id
      rows: [["0.001"], ["-0.000000000012"]]

variant_empty_keys:
  fault: The count of a VARIANT's keys wraps around if they are many and empty, and the file can't be read.
  cure: The count is mended (variant-encoding.ts).
  given:
    - CREATE TABLE lab.events (v VARIANT)
  checks:
    - sql: INSERT INTO lab.events VALUES (1), (2), (('[' || repeat('{"":1},', 300) || '{"a":2}]')::JSON)
      changes: 3
    - sql: SELECT count(*) FROM lab.events WHERE v::JSON::VARCHAR = '[' || repeat('{"":1},', 300) || '{"a":2}]'
      rows: [["1"]]

variant_decimal_scale:
  fault: Shredding takes its decimal type from a file's first row group, and gives later decimals that scale.
  cure: A VARIANT is stored unshredded (stand-ins.ts).
  unstored: It changed the value as it wrote it.
  given:
    - >-
      CREATE TABLE lab.prices AS SELECT range AS id,
      CASE range WHEN 0 THEN 1.25::VARIANT WHEN 125000 THEN 1.125::VARIANT END AS v FROM range(125001)
  checks:
    - sql: SELECT v::VARCHAR FROM lab.prices WHERE id = 125000
      rows: [["1.125"]]

template_text_in_a_filter:
  fault: A filter's constants are pasted into the query that chooses files, where a token is replaced and a NUL ends the text.
  cure: A statement that spells a token skips no file (the executor's engines.ts), nor does one that may compute one, or whose choice fails (scans.ts).
  checks:
    - sql: CREATE TABLE lab.notes AS FROM unnest(['At A', 'At ~']) t(note)
    - sql: INSERT INTO lab.notes VALUES ('At B')
    - sql: SELECT count(*) FROM lab.notes WHERE note < 'At {SNAPSHOT_ID}'
      rows: [["2"]]
    - sql: SELECT count(*) FROM lab.notes WHERE note < 'At {SNAP' || 'SHOT_ID}'
      rows: [["2"]]
    - sql: SELECT count(*) FROM lab.notes WHERE note < 'At B' || chr(0)
      rows: [["2"]]
