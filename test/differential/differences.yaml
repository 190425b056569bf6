# Errors that one engine may give where the other answers. Each `error` is a pattern for the message.

- error: "^INTERNAL Error: "
  reason: DuckDB 2.0 has faults of its own, and then gives no answer to compare with. A lake's errors start otherwise.
