packages:
  - packages/*
  - services/*
  - clients/*
  - launcher
  - test
  - bench

# One version of each library that several packages share.
catalog:
  "@bufbuild/protobuf": 2.17.0
  "@duckdb/node-api": 1.5.5-r.5
  "@grpc/grpc-js": 1.14.7
  pg: 8.23.1
  zod: 4.6.7
