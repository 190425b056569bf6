version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # Their names are fixed by the standards that they restate.
  ignore:
    - proto/google
    - proto/grpc
    - proto/spark
breaking:
  use:
    - FILE
