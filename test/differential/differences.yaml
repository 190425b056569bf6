# Where the engines may differ. `error` is a pattern for a message that one gives where the other answers.
# `zerosAfter` is a pattern for a change after which the reference's table may have zeros of the other sign.

- error: "^INTERNAL Error: "
  reason: DuckDB 2.0 has faults of its own, and then gives no answer to compare with. A lake's errors start otherwise.
- zerosAfter: "^(UPDATE|MERGE) "
  reason: A plain DuckDB table skips an update to an equal value, so 0.0 stays where -0.0 was set. Postgres stores it, as we do.
- error: "A partition's value can't hold a NUL character"
  reason: DuckLake can't record such a partition, so a lake refuses the write. The reference has no partitions.
- error: "^INTERRUPT Error: "
  reason: The reference runs without its optimiser, and is stopped after 30 seconds. It then has no answer to compare with.
