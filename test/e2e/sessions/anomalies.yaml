# Each case starts with two tables, `t` and `u`, that both hold the rows (id, value) = (1, 10) and (2, 20).
# A step is a statement of the client `a` or `b`. A bare BEGIN gets the isolation level that is being tested.
# The anomaly has happened if no step fails, and each that has `gives` gives those values.
# A step with `waits` may be blocked by the other client, so the next one starts without its answer.
# `postgres` lists the levels at which Postgres allows the anomaly.

- name: dirty write
  postgres: []
  steps:
    - a: BEGIN
    - b: BEGIN
    - a: UPDATE t SET value = 11 WHERE id = 1
    - { b: UPDATE t SET value = 12 WHERE id = 1, waits: true }
    - { b: UPDATE t SET value = 22 WHERE id = 2, waits: true }
    - a: UPDATE t SET value = 21 WHERE id = 2
    - a: COMMIT
    - b: COMMIT
    - { a: SELECT value FROM t ORDER BY id, gives: [12, 21] }

- name: dirty read of a write that is rolled back
  postgres: []
  steps:
    - b: BEGIN ISOLATION LEVEL READ COMMITTED
    - a: BEGIN
    - b: UPDATE t SET value = 101 WHERE id = 1
    - { a: SELECT value FROM t WHERE id = 1, gives: [101] }
    - b: ROLLBACK
    - a: COMMIT

- name: circular information flow
  postgres: []
  steps:
    - a: BEGIN
    - b: BEGIN
    - a: UPDATE t SET value = 11 WHERE id = 1
    - b: UPDATE u SET value = 12 WHERE id = 1
    - { a: SELECT value FROM u WHERE id = 1, gives: [12] }
    - { b: SELECT value FROM t WHERE id = 1, gives: [11] }
    - a: COMMIT
    - b: COMMIT

- name: half a commit in one statement
  postgres: []
  steps:
    - b: BEGIN ISOLATION LEVEL READ COMMITTED
    - a: BEGIN
    - b: UPDATE t SET value = value - 5 WHERE id = 1
    - { a: SELECT x.value + y.value FROM t x JOIN u y USING (id) WHERE id = 1, gives: [15] }
    - b: UPDATE u SET value = value + 5 WHERE id = 1
    - b: COMMIT
    - a: COMMIT

- name: lost update
  postgres: [read committed]
  steps:
    - a: BEGIN
    - b: BEGIN
    - { a: SELECT value FROM t WHERE id = 1, gives: [10] }
    - { b: SELECT value FROM t WHERE id = 1, gives: [10] }
    - a: UPDATE t SET value = 11 WHERE id = 1
    - { b: UPDATE t SET value = 12 WHERE id = 1, waits: true }
    - a: COMMIT
    - b: COMMIT
    - { a: SELECT value FROM t WHERE id = 1, gives: [12] }

- name: lost increment
  postgres: []
  # Without transactions each increment is still one statement, so nothing can show this one.
  neverShown: true
  steps:
    - a: BEGIN
    - b: BEGIN
    - b: UPDATE u SET value = 0 WHERE id = 1
    - a: UPDATE t SET value = value + 1 WHERE id = 1
    - { b: UPDATE t SET value = value + 1 WHERE id = 1, waits: true }
    - a: COMMIT
    - b: COMMIT
    - { a: SELECT value FROM t WHERE id = 1, gives: [11] }

- name: non-repeatable read
  postgres: [read committed]
  steps:
    - a: BEGIN
    - { a: SELECT value FROM t WHERE id = 1, gives: [10] }
    - b: UPDATE t SET value = 11 WHERE id = 1
    - { a: SELECT value FROM t WHERE id = 1, gives: [11] }
    - a: COMMIT

- name: read skew
  postgres: [read committed]
  steps:
    - a: BEGIN
    - { a: SELECT value FROM t WHERE id = 1, gives: [10] }
    - b: UPDATE t SET value = 5 WHERE id = 1; UPDATE u SET value = 15 WHERE id = 1
    - { a: SELECT value FROM u WHERE id = 1, gives: [15] }
    - a: COMMIT

- name: read skew in a write's condition
  postgres: [read committed]
  steps:
    - a: BEGIN
    - { a: SELECT value FROM t ORDER BY id, gives: [10, 20] }
    - b: UPDATE t SET value = 30 - value
    - a: DELETE FROM t WHERE value = 20
    - a: COMMIT
    - { a: SELECT id FROM t, gives: [2] }

- name: phantom
  postgres: [read committed]
  steps:
    - a: BEGIN
    - { a: SELECT id FROM t WHERE value > 25, gives: [] }
    - b: INSERT INTO t VALUES (3, 30)
    - { a: SELECT id FROM t WHERE value > 25, gives: [3] }
    - a: COMMIT

- name: write skew
  postgres: [read committed, repeatable read]
  steps:
    - a: BEGIN
    - b: BEGIN
    - { a: SELECT value FROM u WHERE id = 1, gives: [10] }
    - { b: SELECT value FROM t WHERE id = 1, gives: [10] }
    - a: UPDATE t SET value = 0 WHERE id = 1
    - b: UPDATE u SET value = 0 WHERE id = 1
    - a: COMMIT
    - b: COMMIT

- name: write skew through phantoms
  postgres: [read committed, repeatable read]
  steps:
    - a: BEGIN
    - b: BEGIN
    - { a: SELECT id FROM t WHERE value > 25, gives: [] }
    - { b: SELECT id FROM t WHERE value > 25, gives: [] }
    - a: INSERT INTO t VALUES (3, 30)
    - { b: "INSERT INTO t VALUES (4, 40)", waits: true }
    - a: COMMIT
    - b: COMMIT

- name: both sides of a deadlock commit
  postgres: []
  failsWith: 40P01
  steps:
    - a: BEGIN
    - b: BEGIN
    - a: UPDATE t SET value = 1 WHERE id = 1
    - b: UPDATE u SET value = 2 WHERE id = 1
    - { a: UPDATE u SET value = 1 WHERE id = 1, waits: true }
    - b: UPDATE t SET value = 2 WHERE id = 1
    - a: COMMIT
    - b: COMMIT
